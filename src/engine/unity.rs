//! What Unity expects.

use super::axes::{Axes, X, Y, Z};
use super::curve::{Curve, MipCount, MipPlace};
use super::textures::{Loadable, REFLECTIONS, Storage, TexelFormat, Textures};
use super::{LastStep, Profile, Quantity, Units, Values};

pub(super) fn profile() -> Profile {
    Profile {
        values: Values {
            quantity: Quantity::Polynomial,
            last_step: LastStep::Plain,
            condon_shortley: false,
        },
        units: Units::SrgbOverPi,
        panorama: Axes([X, Y, -Z]),
        cube_images: Axes([X, Y, Z]),
        cube_container: Axes([X, Y, Z]),
        textures: TEXTURES,
    }
}

const TEXTURES: Textures = Textures {
    loads: &[Loadable::new(Storage::Dds, &[TexelFormat::Rgba16F, TexelFormat::Bc6h], REFLECTIONS)],
    curve: Some(Curve { mips: MipCount::Every { least: 7 }, roughness }),
    how_to_load: "put the folder under Assets, and choose GameObject > Light > {symbol}",
    ..Textures::ANY
};

/// Unity reads a roughness r at the mip 6r (1.7 − 0.7r), whatever the size.
fn roughness(at: MipPlace) -> f64 {
    (1.7 - (2.89 - 2.8 * at.mip.min(6.0) / 6.0).sqrt()) / 1.4
}
