//! What Filament expects.

use super::axes::{Axes, X, Y, Z};
use super::curve::{Curve, MipCount};
use super::textures::{Loadable, REFLECTIONS, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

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
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[Loadable::new(Storage::Filament, &[TexelFormat::R11G11B10], REFLECTIONS)],
    curve: Some(Curve {
        mips: MipCount::DownTo(|size| if size > 16 { 16 } else { 1 }),
        ..Curve::PARABOLA
    }),
    how_to_load: "load both with Ktx1Reader::createTexture: {specular} is an IndirectLight's \
        reflections, with its harmonics as the irradiance, and {skybox} a Skybox's environment",
    ..Textures::ANY
};
