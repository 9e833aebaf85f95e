//! `convert`, through the library and the real binary.

mod files;
mod filter;
mod formats;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([files::all(), filter::all(), formats::all()])
}
