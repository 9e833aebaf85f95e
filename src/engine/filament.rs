//! What Filament expects.

use super::axes::{Axes, X, Y, Z};
use super::{LastStep, OwnFiles, Profile, Quantity, Textures, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Polynomial,
            last_step: LastStep::Plain,
            condon_shortley: false,
        },
        units: Units::Linear,
        panorama: Axes([-Z, Y, X]),
        cube_images: Axes([-X, Y, Z]),
        cube_container: Axes([X, Y, Z]),
        textures: Textures {
            own_files: Some(OwnFiles::FilamentKtx),
            smallest_mip: |size| if size > 16 { 16 } else { 1 },
            roughness,
            ..Textures::USUAL
        },
    }
}

/// Filament reads a perceptual roughness r at the share r (2 − r) of its mips.
fn roughness(mip: u32, last_mip: u32, _size: u32) -> f64 {
    1.0 - (1.0 - f64::from(mip) / f64::from(last_mip)).sqrt()
}
