//! What Babylon.js expects.

use super::axes::{Axes, X, Y, Z};
use super::curve::{Curve, MipCount, MipPlace};
use super::textures::{Loadable, Part, REFLECTIONS, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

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
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[
        Loadable::new(Storage::Babylon, &[], REFLECTIONS),
        Loadable::new(Storage::Dds, &[TexelFormat::Rgba16F], Part::ALL),
    ],
    curve: Some(Curve { mips: MipCount::Every { least: 1 }, roughness }),
    needs_every_mip: true,
    how_to_load: "load both with CubeTexture.CreateFromPrefilteredData: {specular} is \
        scene.environmentTexture, and {skybox} goes to scene.createDefaultSkybox(sky, true, 1000, 0, false)",
    ..Textures::ANY
};

/// Babylon reads GGX's α at the mip `LOD_SCALE × log₂(size × α)`.
pub(crate) const LOD_SCALE: f64 = 0.8;

fn roughness(at: MipPlace) -> f64 {
    (libm::exp2(at.mip / LOD_SCALE) / at.size).sqrt()
}
