//! The engine table. `docs/engines.md` says how each row was checked.

use super::axes::{Axes, X, Y, Z};
use super::light::Units;
use super::names::named_enum;
use super::values::{Packing, Quantity, Values};
use crate::Layout;

named_enum! {
    /// An engine whose convention is known. An export for it lights a scene the way that engine
    /// shows the same map as its sky.
    pub enum Engine as "an engine" {
        /// three.js: `SphericalHarmonics3.fromArray`.
        Three = "three",
        /// Babylon.js: `SphericalPolynomial.FromArray`.
        Babylon = "babylon",
        /// Filament: `IndirectLight::Builder::irradiance`.
        Filament = "filament",
        /// PlayCanvas: the `ambientSH` uniform.
        PlayCanvas = "playcanvas",
        /// Unity: `SphericalHarmonicsL2`.
        Unity = "unity",
        /// Godot: the probes of `LightmapGIData`.
        Godot = "godot",
        /// DirectXMath's spherical harmonics, `DirectXSH`.
        DirectX = "directx",
        /// Blender's world axes, with Z up.
        Blender = "blender",
        /// Bevy's world axes, for a shader of your own.
        Bevy = "bevy",
    }
}

pub(super) struct Row {
    pub values: Values,
    pub units: Units,
    /// For a panorama, and for every other layout that is not a GPU's cubemap.
    panorama: Axes,
    /// For faces, a cross or a strip.
    cube_images: Axes,
    /// For a DDS or KTX cubemap.
    cube_container: Axes,
}

impl Engine {
    #[rustfmt::skip]
    pub(super) fn row(self) -> Row {
        use {Packing::*, Quantity::*};
        let (quantity, packing, condon_shortley, units, axes) = match self {
            //                                                                 panorama    cube images  DDS, KTX
            Self::Three      => (Radiance,   Plain,      false, Units::Linear,       [[X, Y, Z],  [-X, Y, Z],  [-X, Y, Z]]),
            Self::Babylon    => (Polynomial, Babylon,    false, Units::Linear,       [[Z, Y, X],  [X, Y, Z],   [X, Y, Z]]),
            Self::Filament   => (Polynomial, Plain,      false, Units::Linear,       [[-Z, Y, X], [-X, Y, Z],  [X, Y, Z]]),
            Self::PlayCanvas => (Polynomial, PlayCanvas, false, Units::PlayCanvas,   [[-Z, Y, X], [-X, Y, Z],  [-X, Y, Z]]),
            Self::Unity      => (Polynomial, Plain,      false, Units::SrgbOverPi,   [[X, Y, -Z], [X, Y, Z],   [X, Y, Z]]),
            Self::Godot      => (Radiance,   OverPi,     false, Units::SrgbOverPi,   [[-Z, Y, X], [X, Y, Z],   [X, Y, Z]]),
            Self::DirectX    => (Radiance,   Plain,      true,  Units::LinearOverPi, [[Z, Y, X],  [X, Y, Z],   [X, Y, Z]]),
            Self::Blender    => (Radiance,   Plain,      false, Units::Linear,       [[X, -Z, Y], [-X, -Z, Y], [-X, -Z, Y]]),
            Self::Bevy       => (Polynomial, Plain,      false, Units::Linear,       [[X, Y, Z],  [X, Y, -Z],  [X, Y, -Z]]),
        };
        let [panorama, cube_images, cube_container] = axes.map(Axes);
        let values = Values { quantity, packing, condon_shortley };
        Row { values, units, panorama, cube_images, cube_container }
    }

    /// The engine's axes for a map of this layout. Engines turn panoramas and cubes differently.
    pub fn axes(self, layout: Layout) -> Axes {
        let row = self.row();
        match layout {
            Layout::Faces | Layout::Cross | Layout::Strip => row.cube_images,
            Layout::Cube => row.cube_container,
            Layout::Panorama
            | Layout::ExrCube
            | Layout::Angular
            | Layout::MirrorBall
            | Layout::Octahedral => row.panorama,
        }
    }
}
