//! What Godot expects.

use super::axes::{Axes, X, Y, Z};
use super::textures::{Loadable, SKY, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Radiance,
            last_step: LastStep::OverPi,
            condon_shortley: false,
        },
        units: Units::SrgbOverPi,
        panorama: Axes([-Z, Y, X]),
        cube_images: Axes([X, Y, Z]),
        cube_container: Axes([X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[
        Loadable::new(Storage::RadiancePanorama, &[], SKY),
        Loadable::new(Storage::ExrPanorama, &[], SKY),
        Loadable::new(Storage::Dds, &[TexelFormat::Rgba16F, TexelFormat::Bc6h], SKY),
    ],
    how_to_load: "put the folder in the project, and add environment.tscn to a scene for the sky and the sun",
    ..Textures::SKY_AND_SUN
};
