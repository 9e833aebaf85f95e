//! Prefiltered cubemaps, the BRDF table, and the files that hold them.

mod astc;
mod bc6h;
mod brdf;
mod commands;
mod convolution;
mod curves;
mod encodings;
mod filament;
mod folder;
pub mod loaders;
mod memory;
mod shading;
mod stream;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        astc::all(),
        bc6h::all(),
        brdf::all(),
        commands::all(),
        convolution::all(),
        curves::all(),
        encodings::all(),
        filament::all(),
        folder::all(),
        loaders::all(),
        memory::all(),
        shading::all(),
        stream::all(),
    ])
}
