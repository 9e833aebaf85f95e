//! What to bake, and how to store it.

use crate::engine::{Container, Convention, Part, RoughnessCurve, TexelFormat};
use crate::kernels::prefilter::Quality;
use crate::{Adjustments, BakeOptions, Edits};

/// Options of [`Baker::ibl`](crate::Baker::ibl).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IblOptions {
    /// The size of the specular cubemap's faces: a power of two from 16 to 2048. By default 256.
    pub size: u32,
    /// The roughness of each of its mips. By default the engine's, and without one `Linear`.
    pub roughness_curve: Option<RoughnessCurve>,
    /// How many mips it has, from 2 up. By default as many as suit the curve.
    pub mips: Option<u32>,
    /// The size of the diffuse cubemap's faces: a power of two from 8 to 256. By default 32.
    pub diffuse_size: Option<u32>,
    /// The size of the BRDF table: a power of two from 16 to 1024. By default 128.
    pub brdf_size: Option<u32>,
    /// The size of the skybox's faces, or a quarter of a panorama's width: a power of two from 16 to
    /// 4096. By default as fine as the map, up to 2048.
    pub skybox_size: Option<u32>,
    /// The perceptual roughness, from 0 to 1, that the skybox is blurred with.
    pub skybox_blur: f32,
    /// What to make. By default, all that the engine loads.
    pub parts: Option<Vec<Part>>,
    /// The edits apply to everything, but that extracted suns stay in a skybox that lights nothing.
    /// For Godot, Blender, Unreal and glTF the sun is always extracted.
    pub light: BakeOptions,
    /// These follow the edits. Exposure and rotation apply to everything, and a window
    /// or deringing to the harmonics alone.
    pub adjustments: Adjustments,
    /// The axes of everything, and the harmonics' numbers. An engine also chooses the files.
    pub convention: Convention,
    /// By default the engine's own kind of file, and without an engine KTX 2.
    pub container: Option<Container>,
    /// By default the engine's own, and without one RGBA16F. The BRDF table is always RGBA16F.
    pub texel_format: Option<TexelFormat>,
    /// How closely the rough mips follow the convolution.
    pub quality: Quality,
}

impl Default for IblOptions {
    fn default() -> Self {
        Self {
            size: 256,
            roughness_curve: None,
            mips: None,
            diffuse_size: None,
            brdf_size: None,
            skybox_size: None,
            skybox_blur: 0.0,
            parts: None,
            light: BakeOptions::default(),
            adjustments: Adjustments::default(),
            convention: Convention::default(),
            container: None,
            texel_format: None,
            quality: Quality::Exact,
        }
    }
}

impl IblOptions {
    pub(super) fn edits(&self) -> Edits {
        let extract_sun = self.light.extract_sun || self.convention.textures().takes_sun_out;
        Edits { extract_sun, ..self.light.edits }
    }

    pub(super) fn makes(&self, part: Part) -> bool {
        self.parts.as_deref().unwrap_or(self.loadable().parts).contains(&part)
            || part == Part::Diffuse
                && self.holds_diffuse_in_specular()
                && self.makes(Part::Specular)
    }

    /// Whether the engine filters the skybox for its reflections and its diffuse light.
    pub(super) fn sky_lights_scene(&self) -> bool {
        self.convention.textures().curve.is_none()
    }
}
