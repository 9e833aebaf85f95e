//! Probes on a caller's device, against the CPU's bake and closed forms.

mod calls;
mod formats;
mod layouts;
mod maps;
mod misuse;
mod own_device;
mod readback;
mod reflections;
mod rig;
mod shipped_wgsl;
mod suns;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        layouts::all(),
        formats::all(),
        calls::all(),
        misuse::all(),
        own_device::all(),
        readback::all(),
        reflections::all(),
        shipped_wgsl::all(),
        suns::all(),
    ])
}
