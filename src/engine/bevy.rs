//! What Bevy expects.

use super::axes::{Axes, X, Y, Z};
use super::textures::{Loadable, Part, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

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
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = {
    use TexelFormat::{Astc, Bc6h, R11G11B10, Rgb9E5, Rgba16F};
    const LOADS: &[Loadable] = &[
        Loadable::new(Storage::Ktx2, &[Rgb9E5, Rgba16F, R11G11B10, Bc6h, Astc], Part::ALL),
        Loadable::new(Storage::Dds, &[Rgb9E5, Rgba16F, R11G11B10, Bc6h], Part::ALL),
    ];
    Textures {
        loads: LOADS,
        how_to_load: "give the camera an EnvironmentMapLight with {specular} as its specular_map and \
            {diffuse} as its diffuse_map, and a Skybox with {skybox}",
        ..Textures::ANY
    }
};
