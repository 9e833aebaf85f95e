//! What Godot expects.

use super::axes::{Axes, X, Y, Z};
use super::{LastStep, Profile, Quantity, Textures, Units, Values};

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
        textures: Textures::USUAL,
    }
}
