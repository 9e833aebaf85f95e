//! What Babylon.js expects.

use super::axes::{Axes, X, Y, Z};
use super::{LastStep, OwnFiles, Profile, Quantity, Textures, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Polynomial,
            last_step: LastStep::Babylon,
            condon_shortley: false,
        },
        units: Units::Linear,
        panorama: Axes([Z, Y, X]),
        cube_images: Axes([X, Y, Z]),
        cube_container: Axes([X, Y, Z]),
        textures: Textures {
            own_files: Some(OwnFiles::BabylonEnv),
            smallest_mip: |_| 1,
            roughness,
            ..Textures::USUAL
        },
    }
}

/// Babylon reads GGX's α at the mip `LOD_SCALE × log₂(size × α)`.
pub(crate) const LOD_SCALE: f64 = 0.8;

fn roughness(mip: u32, _last_mip: u32, size: u32) -> f64 {
    (libm::exp2(f64::from(mip) / LOD_SCALE) / f64::from(size)).min(1.0).sqrt()
}
