//! What Blender expects.

use super::axes::{Axes, X, Y, Z};
use super::textures::{Loadable, SKY, Storage, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Radiance,
            last_step: LastStep::Plain,
            condon_shortley: false,
        },
        units: Units::Linear,
        panorama: Axes([X, -Z, Y]),
        cube_images: Axes([-X, -Z, Y]),
        cube_container: Axes([-X, -Z, Y]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[
        Loadable::new(Storage::RadiancePanorama, &[], SKY),
        Loadable::new(Storage::ExrPanorama, &[], SKY),
    ],
    how_to_load: "open environment.py in Blender's text editor and run it, which sets up the world and the sun",
    ..Textures::SKY_AND_SUN
};
