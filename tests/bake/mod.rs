//! The main job, through the library and the real binary, on both back ends.

mod bad_input;
mod batch;
mod closed_forms;
mod corpus;
mod edits;
mod jobs;
#[cfg(all(target_os = "linux", feature = "gpu"))]
mod lost_device;
mod names;
mod outputs;
mod paths;
mod repeatable;
mod safety;
mod texel_values;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        bad_input::all(),
        batch::all(),
        closed_forms::all(),
        corpus::all(),
        edits::all(),
        jobs::all(),
        #[cfg(all(target_os = "linux", feature = "gpu"))]
        lost_device::all(),
        names::all(),
        outputs::all(),
        paths::all(),
        repeatable::all(),
        safety::all(),
        texel_values::all(),
    ])
}
