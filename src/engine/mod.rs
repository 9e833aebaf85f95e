//! What each engine expects, in a file of its own, and the conventions that follow from that.
//! `docs/engines.md` and `docs/harmonics.md` say how each figure was checked.

mod axes;
mod convention;
mod curve;
mod light;
mod textures;
mod values;

pub(crate) mod babylon;
mod bevy;
mod blender;
mod directx;
mod filament;
mod gltf;
mod godot;
mod playcanvas;
mod three;
mod unity;
mod unreal;

pub use axes::Axes;
pub use convention::Convention;
pub(crate) use convention::Encoders;
pub(crate) use convention::one_hot;
pub use curve::RoughnessCurve;
pub(crate) use curve::{Curve, MipCount};
pub use light::ExportedLight;
use light::Units;
pub use textures::{Container, Part, TexelFormat};
pub(crate) use textures::{Loadable, Storage, Textures};
pub use values::Quantity;
pub(crate) use values::{LastStep, Values, harmonic_label};

use crate::Layout;
use crate::names::named_enum;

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
        /// Unreal Engine: `FSHVectorRGB3`. It has not been checked in the engine.
        Unreal = "unreal",
        /// glTF: the `irradianceCoefficients` of `EXT_lights_image_based`.
        Gltf = "gltf",
    }
}

struct Profile {
    values: Values,
    units: Units,
    /// For a panorama, and for every other layout that is not a GPU's cubemap.
    panorama: Axes,
    /// For faces, a cross or a strip.
    cube_images: Axes,
    /// For a DDS or KTX cubemap.
    cube_container: Axes,
    textures: Textures,
}

impl Engine {
    fn profile(self) -> Profile {
        match self {
            Self::Three => three::profile(),
            Self::Babylon => babylon::profile(),
            Self::Filament => filament::profile(),
            Self::PlayCanvas => playcanvas::profile(),
            Self::Unity => unity::profile(),
            Self::Godot => godot::profile(),
            Self::DirectX => directx::profile(),
            Self::Blender => blender::profile(),
            Self::Bevy => bevy::profile(),
            Self::Unreal => unreal::profile(),
            Self::Gltf => gltf::profile(),
        }
    }

    /// The engine's axes for a map of this layout. Engines turn panoramas and cubes differently.
    pub fn axes(self, layout: Layout) -> Axes {
        let profile = self.profile();
        match layout {
            Layout::Faces
            | Layout::Cross
            | Layout::Strip
            | Layout::Sheet
            | Layout::BlenderSheet => profile.cube_images,
            Layout::Cube => profile.cube_container,
            Layout::Panorama
            | Layout::ExrCube
            | Layout::Angular
            | Layout::MirrorBall
            | Layout::Octahedral
            | Layout::Dome
            | Layout::OverUnder => profile.panorama,
        }
    }
}
