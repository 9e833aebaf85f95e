//! shbake as other projects use it: from C and C++, from other crates, and from build systems.

mod build_systems;
pub mod c_api;
mod crates;
pub mod library;
pub mod tools;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([build_systems::all(), c_api::all(), crates::all()])
}
