//! What Unreal Engine expects. None of it has been checked in the engine.

use super::axes::{Axes, X, Y, Z};
use super::textures::{Loadable, SKY, Storage, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Radiance,
            last_step: LastStep::Plain,
            condon_shortley: true,
        },
        units: Units::Linear,
        panorama: Axes([Z, -X, Y]),
        cube_images: Axes([X, Y, Z]),
        cube_container: Axes([X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[Loadable::new(Storage::RadiancePanorama, &[], SKY)],
    how_to_load: "import {skybox} as a Sky Light's specified cubemap, and give a Directional Light \
        the manifest's sun, whose intensity is in lux",
    ..Textures::SKY_AND_SUN
};
