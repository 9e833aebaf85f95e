//! Exports and the tools that work on coefficients, against closed forms, compilers and engines.
//!
//! The engines need `npm ci` in `tests/export/peers`.

mod compilers;
pub mod conventions;
mod flags;
mod harmonics;
mod oracles;
mod preview;
pub mod reference;
mod renders;
mod ringing;
pub mod sky;
mod stored;
pub mod tools;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        compilers::all(),
        conventions::all(),
        flags::all(),
        harmonics::all(),
        oracles::all(),
        preview::all(),
        renders::all(),
        ringing::all(),
        stored::all(),
    ])
}
