//! Exports and the tools that work on coefficients, against closed forms, compilers and engines.
//!
//! The engines need `npm ci` in `tests/export/peers`.

#[path = "../support/mod.rs"]
mod support;

mod compilers;
mod conventions;
mod harmonics;
mod reference;
mod ringing;
mod stored;
mod tools;

fn main() {
    support::run([
        compilers::tests(),
        conventions::tests(),
        harmonics::tests(),
        ringing::tests(),
        stored::tests(),
    ]);
}
