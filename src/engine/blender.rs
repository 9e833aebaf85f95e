//! What Blender expects.

use super::axes::{Axes, X, Y, Z};
use super::{LastStep, Profile, Quantity, Textures, Units, Values};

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
        textures: Textures::USUAL,
    }
}
