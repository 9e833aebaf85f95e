//! What DirectXMath expects.

use super::axes::{Axes, X, Y, Z};
use super::textures::{DDS_FORMATS, Loadable, Part, Storage, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Radiance,
            last_step: LastStep::Plain,
            condon_shortley: true,
        },
        units: Units::LinearOverPi,
        panorama: Axes([Z, Y, X]),
        cube_images: Axes([X, Y, Z]),
        cube_container: Axes([X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[
        Loadable::new(Storage::Ktx2, DDS_FORMATS, Part::ALL),
        Loadable::new(Storage::Dds, DDS_FORMATS, Part::ALL),
        Loadable::new(Storage::ExrFaces, &[], Part::ALL),
    ],
    how_to_load: "load {specular}, {diffuse} and {brdf}, and shade with what `shbake shading hlsl` \
        prints; take diffuse light from the cube, as the harmonics have DirectXMath's signs",
    ..Textures::ANY
};
