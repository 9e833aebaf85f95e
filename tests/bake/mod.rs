//! The main job, through the library and the real binary, on both back ends.

mod bad_input;
mod batch;
mod closed_forms;
mod corpus;
#[cfg(all(target_os = "linux", feature = "gpu"))]
mod lost_device;
mod outputs;
mod repeatable;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        bad_input::all(),
        batch::all(),
        closed_forms::all(),
        corpus::all(),
        #[cfg(all(target_os = "linux", feature = "gpu"))]
        lost_device::all(),
        outputs::all(),
        repeatable::all(),
    ])
}
