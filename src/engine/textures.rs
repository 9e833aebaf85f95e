//! What an engine asks of its reflections: their files, their texels and their mips.

use super::Curve;
use crate::names::named_enum;

named_enum! {
    /// One of the results.
    pub enum Part as "a part" {
        /// The GGX-prefiltered cubemap.
        Specular = "specular",
        /// The cubemap of E/π.
        Diffuse = "diffuse",
        /// The background.
        Skybox = "skybox",
        /// The split-sum table.
        Brdf = "brdf",
        /// The spherical harmonics.
        Sh = "sh",
    }
}

named_enum! {
    /// The kind of file that holds a texture.
    pub enum Container as "a container" {
        /// KTX 2 with Zstandard.
        Ktx2 = "ktx2",
        /// DDS with the DX10 header.
        Dds = "dds",
        /// A folder of six float EXR faces for each mip, or one file for an engine that takes a panorama.
        Exr = "exr",
    }
}

named_enum! {
    /// How a cubemap's texels are stored.
    pub enum TexelFormat as "a texel format" {
        /// Half floats: 8 bytes.
        Rgba16F = "rgba16f",
        /// Nine bits a channel and a shared exponent: 4 bytes.
        Rgb9E5 = "rgb9e5",
        /// Small floats: 4 bytes.
        R11G11B10 = "r11g11b10",
        /// Unsigned BC6H, for desktops and consoles: 1 byte.
        Bc6h = "bc6h",
        /// HDR ASTC in blocks of 4 × 4, for phones: 1 byte.
        Astc = "astc",
    }
}

/// A kind of files that holds the textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Ktx2,
    Dds,
    ExrFaces,
    /// A pair of KTX 1 files, as cmgen writes them.
    Filament,
    /// `.env` files.
    Babylon,
    /// An atlas of panoramas, and a KTX 1 skybox.
    PlayCanvas,
    /// A PNG of RGBD for each face of each mip.
    PngFaces,
    RadiancePanorama,
    ExrPanorama,
}

impl Storage {
    /// The one that asks for it.
    pub fn container(self) -> Option<Container> {
        match self {
            Self::Ktx2 => Some(Container::Ktx2),
            Self::Dds => Some(Container::Dds),
            Self::ExrFaces | Self::ExrPanorama => Some(Container::Exr),
            _ => None,
        }
    }

    pub fn is_panorama(self) -> bool {
        matches!(self, Self::RadiancePanorama | Self::ExrPanorama)
    }
}

/// Files that an engine loads.
pub(crate) struct Loadable {
    pub storage: Storage,
    /// The first is the default. Without any, the files have texels of their own kind.
    pub texel_formats: &'static [TexelFormat],
    pub parts: &'static [Part],
}

impl Loadable {
    pub(super) const fn new(
        storage: Storage,
        texel_formats: &'static [TexelFormat],
        parts: &'static [Part],
    ) -> Self {
        Self { storage, texel_formats, parts }
    }
}

/// The parts of an engine that takes diffuse light from elsewhere, and has its own BRDF table.
pub(super) const REFLECTIONS: &[Part] = &[Part::Specular, Part::Skybox, Part::Sh];

/// Those of an engine that filters its sky for itself.
pub(super) const SKY: &[Part] = &[Part::Skybox, Part::Sh];

pub(super) const DDS_FORMATS: &[TexelFormat] =
    &[TexelFormat::Rgba16F, TexelFormat::Rgb9E5, TexelFormat::R11G11B10, TexelFormat::Bc6h];

pub(crate) struct Textures {
    /// The first is the default.
    pub loads: &'static [Loadable],
    /// `None` where the engine filters the sky for itself, so that the sky lights the scene.
    pub curve: Option<Curve>,
    /// Whether it draws a cube black that lacks any of its mips.
    pub needs_every_mip: bool,
    /// Whether it gets the sun as a light without being asked to.
    pub takes_sun_out: bool,
    /// A line or two. A part's name in braces stands for its file, and `{symbol}` for a script's class.
    pub how_to_load: &'static str,
}

impl Textures {
    /// For an engine of the caller's own.
    pub const ANY: Self = Self {
        loads: &[
            Loadable::new(Storage::Ktx2, TexelFormat::ALL, Part::ALL),
            Loadable::new(Storage::Dds, DDS_FORMATS, Part::ALL),
            Loadable::new(Storage::ExrFaces, &[], Part::ALL),
        ],
        curve: Some(Curve::LINEAR),
        needs_every_mip: false,
        takes_sun_out: false,
        how_to_load: "",
    };

    /// For one that lights a scene with the sky itself, which would count a sun twice.
    pub(super) const SKY_AND_SUN: Self = Self { curve: None, takes_sun_out: true, ..Self::ANY };
}
