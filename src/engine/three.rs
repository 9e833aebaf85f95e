//! What three.js expects.

use super::axes::{Axes, X, Y, Z};
use super::curve::Curve;
use super::textures::{Loadable, Part, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Radiance,
            last_step: LastStep::Plain,
            condon_shortley: false,
        },
        units: Units::Linear,
        panorama: Axes([X, Y, Z]),
        cube_images: Axes([-X, Y, Z]),
        cube_container: Axes([-X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[
        Loadable::new(Storage::Ktx2, &[TexelFormat::Rgba16F, TexelFormat::Astc], Part::ALL),
        Loadable::new(Storage::Dds, &[TexelFormat::Bc6h], Part::ALL),
    ],
    curve: Some(Curve::PARABOLA),
    how_to_load: "import { loadEnvironment } from \"./environment.js\", and await \
        loadEnvironment(renderer, scene)",
    ..Textures::ANY
};
