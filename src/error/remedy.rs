//! The way out of an error or a warning, as data that each front end words for itself.

use crate::names::named_enum;

named_enum! {
    /// Something that a caller chooses. Its name is that of its field among the options.
    pub enum Setting as "a setting" {
        /// [`DeviceOptions::adapter`](crate::DeviceOptions::adapter).
        Adapter = "adapter",
        /// [`ReadOptions::bad_texels`](crate::ReadOptions::bad_texels).
        BadTexels = "bad_texels",
        /// [`BakeOptions::bands`](crate::BakeOptions::bands).
        Bands = "bands",
        /// [`IblOptions::brdf_size`](crate::ibl::IblOptions::brdf_size).
        BrdfSize = "brdf_size",
        /// [`Edits::clamp`](crate::Edits::clamp).
        Clamp = "clamp",
        /// A [clamp](crate::Edits::clamp) by percentile.
        ClampPercentile = "clamp_percentile",
        /// [`ReadOptions::color_space`](crate::ReadOptions::color_space).
        ColorSpace = "color_space",
        /// The sign in [`Convention::custom`](crate::write::Convention::custom).
        CondonShortley = "condon_shortley",
        /// [`IblOptions::container`](crate::ibl::IblOptions::container).
        Container = "container",
        /// [`ReadOptions::decode`](crate::ReadOptions::decode).
        Decode = "decode",
        /// That a warning fails its job.
        DenyWarnings = "deny_warnings",
        /// [`Adjustments::dering`](crate::Adjustments::dering).
        Dering = "dering",
        /// [`DeviceOptions::device`](crate::DeviceOptions::device).
        Device = "device",
        /// [`IblOptions::diffuse_size`](crate::ibl::IblOptions::diffuse_size).
        DiffuseSize = "diffuse_size",
        /// [`Edits::exposure`](crate::Edits::exposure).
        Exposure = "exposure",
        /// [`Edits::extract_sun`](crate::Edits::extract_sun).
        ExtractSun = "extract_sun",
        /// The folder that outputs go to.
        Folder = "folder",
        /// Leave to replace [any file](crate::write::Replace::Anything).
        Force = "force",
        /// [`Edits::ground`](crate::Edits::ground).
        Ground = "ground",
        /// [`ReadOptions::layer`](crate::ReadOptions::layer).
        Layer = "layer",
        /// [`ReadOptions::layout`](crate::ReadOptions::layout).
        Layout = "layout",
        /// [`IblOptions::mips`](crate::ibl::IblOptions::mips).
        Mips = "mips",
        /// [`Edits::normalize`](crate::Edits::normalize).
        Normalize = "normalize",
        /// [`IblOptions::parts`](crate::ibl::IblOptions::parts).
        Parts = "parts",
        /// The quantity in [`Convention::custom`](crate::write::Convention::custom).
        Quantity = "quantity",
        /// [`Edits::rotate`](crate::Edits::rotate).
        Rotate = "rotate",
        /// [`IblOptions::roughness_curve`](crate::ibl::IblOptions::roughness_curve).
        RoughnessCurve = "roughness_curve",
        /// The size of a result.
        Size = "size",
        /// [`IblOptions::skybox_blur`](crate::ibl::IblOptions::skybox_blur).
        SkyboxBlur = "skybox_blur",
        /// [`IblOptions::skybox_size`](crate::ibl::IblOptions::skybox_size).
        SkyboxSize = "skybox_size",
        /// [`ReadOptions::strict`](crate::ReadOptions::strict).
        Strict = "strict",
        /// [`Edits::sun_azimuth`](crate::Edits::sun_azimuth).
        SunAzimuth = "sun_azimuth",
        /// [`Edits::sun_near`](crate::Edits::sun_near).
        SunNear = "sun_near",
        /// [`Edits::suns`](crate::Edits::suns).
        Suns = "suns",
        /// [`IblOptions::texel_format`](crate::ibl::IblOptions::texel_format).
        TexelFormat = "texel_format",
        /// [`Edits::tint`](crate::Edits::tint).
        Tint = "tint",
        /// [`ConvertOptions::layout`](crate::ConvertOptions::layout).
        To = "to",
        /// [`ConvertOptions::tone_map`](crate::ConvertOptions::tone_map).
        ToneMap = "tone_map",
        /// [`ConvertOptions::vertical`](crate::ConvertOptions::vertical).
        Vertical = "vertical",
        /// [`Adjustments::window`](crate::Adjustments::window).
        Window = "window",
    }
}

/// One change to a call that would mend it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Give the setting one of these values. With none, turn it on or choose a value freely.
    Set(Setting, Vec<String>),
    /// Leave the setting at its default.
    Unset(Setting),
}

/// How a front end names a setting, with the value or values that it is to have.
pub type Wording = fn(Setting, Option<&str>) -> String;

impl Setting {
    /// The library's own [`Wording`]: `` `layout` = panorama ``.
    pub fn as_field(self, value: Option<&str>) -> String {
        value.map_or(format!("`{self}`"), |value| format!("`{self}` = {value}"))
    }

    /// Its name as a flag of the command, without the dashes in front, and as a key of a project.
    pub fn flag(self) -> String {
        match self {
            Self::Folder => "out-dir".into(),
            Self::Parts => "only".into(),
            _ => self.name().replace('_', "-"),
        }
    }

    pub(crate) fn set(self) -> Remedy {
        Remedy::Set(self, Vec::new())
    }

    pub(crate) fn to(self, values: impl IntoIterator<Item: ToString>) -> Remedy {
        Remedy::Set(self, values.into_iter().map(|value| value.to_string()).collect())
    }

    pub(crate) fn unset(self) -> Remedy {
        Remedy::Unset(self)
    }
}
