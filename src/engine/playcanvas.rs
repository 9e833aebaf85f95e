//! What PlayCanvas expects.

use super::axes::{Axes, X, Y, Z};
use super::curve::{Curve, MipCount};
use super::textures::{Loadable, REFLECTIONS, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Polynomial,
            last_step: LastStep::PlayCanvas,
            condon_shortley: false,
        },
        units: Units::PlayCanvas,
        panorama: Axes([-Z, Y, X]),
        cube_images: Axes([-X, Y, Z]),
        cube_container: Axes([-X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[Loadable::new(Storage::PlayCanvas, &[TexelFormat::R11G11B10], REFLECTIONS)],
    // The roughnesses are those of the engine's own generator. The atlas is sampled from these cubes.
    curve: Some(Curve {
        mips: MipCount::Fixed(&[256, 128, 64, 32, 32, 32, 32]),
        roughness: |at| 2.0 * at.mip / 11.0,
    }),
    how_to_load: "load both as texture assets: {specular}, with the type rgbp and no mipmaps, is \
        scene.envAtlas, and {skybox} is scene.skybox",
    ..Textures::ANY
};
