//! What Bevy expects.

use super::axes::{Axes, X, Y, Z};
use super::{LastStep, Profile, Quantity, TexelFormat, Textures, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Polynomial,
            last_step: LastStep::Plain,
            condon_shortley: false,
        },
        units: Units::Linear,
        panorama: Axes([X, Y, Z]),
        cube_images: Axes([X, Y, -Z]),
        cube_container: Axes([X, Y, -Z]),
        textures: Textures { texel_format: TexelFormat::Rgb9E5, ..Textures::USUAL },
    }
}
