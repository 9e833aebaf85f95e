//! Exports and the tools that work on coefficients, against closed forms, compilers and engines.
//!
//! The engines need `npm ci` in `tests/export/peers`.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code)]
#[path = "../read/scene.rs"]
mod scene;

mod compilers;
mod conventions;
mod flags;
mod harmonics;
mod oracles;
mod preview;
mod reference;
mod renders;
mod ringing;
mod sky;
mod stored;
mod tools;

fn main() {
    support::run([
        compilers::tests(),
        conventions::tests(),
        flags::tests(),
        harmonics::tests(),
        oracles::tests(),
        preview::tests(),
        renders::tests(),
        ringing::tests(),
        stored::tests(),
    ]);
}
