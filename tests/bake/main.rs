//! The main job, through the library and the real binary, on both back ends.

#[path = "../support/mod.rs"]
mod support;

mod backends;
mod bad_input;
mod batch;
mod closed_forms;
mod command;
mod corpus;
#[cfg(all(target_os = "linux", feature = "gpu"))]
mod lost_device;
mod maps;
mod outputs;
mod reference;
mod repeatable;

fn main() {
    support::run([
        bad_input::all(),
        batch::all(),
        closed_forms::all(),
        corpus::all(),
        #[cfg(all(target_os = "linux", feature = "gpu"))]
        lost_device::all(),
        outputs::all(),
        repeatable::all(),
    ]);
}
