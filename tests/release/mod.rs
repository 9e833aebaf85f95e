//! What the docs promise: their snippets compile, their command lines run, and the JSON keys that
//! they name are there.

mod commands;
pub mod pages;
mod snippets;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([commands::all(), snippets::all()])
}
