//! Prefiltered cubemaps, the BRDF table, and the files that hold them.

mod bc6h;
mod brdf;
mod commands;
mod convolution;
mod encodings;
mod filament;
mod folder;
mod loaders;
mod memory;
mod stream;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        bc6h::all(),
        brdf::all(),
        commands::all(),
        convolution::all(),
        encodings::all(),
        filament::all(),
        folder::all(),
        loaders::all(),
        memory::all(),
        stream::all(),
    ])
}
