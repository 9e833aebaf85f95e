//! What glTF's `EXT_lights_image_based` and `KHR_lights_punctual` expect.
//!
//! The first leaves its axes, signs and gamma open. There this follows its authors' loader, which is Babylon's.

use super::axes::{Axes, X, Y, Z};
use super::curve::{Curve, MipCount};
use super::textures::{Loadable, Part, Storage, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Irradiance,
            last_step: LastStep::MirroredX,
            condon_shortley: true,
        },
        units: Units::Linear,
        panorama: Axes([X, Y, Z]),
        cube_images: Axes([-X, Y, Z]),
        cube_container: Axes([-X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[Loadable::new(Storage::PngFaces, &[], &[Part::Specular, Part::Sh])],
    curve: Some(Curve { mips: MipCount::DownTo(|size| (size / 8).min(16)), ..Curve::LINEAR }),
    takes_sun_out: true,
    how_to_load: "load environment.gltf with a loader that knows EXT_lights_image_based",
    ..Textures::ANY
};
