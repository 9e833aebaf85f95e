//! Maps as image files.

pub(crate) mod exr;
pub(crate) mod picture;
pub(crate) mod radiance;
mod writer;

pub(crate) use writer::ImageWriter;

use super::Replace;
use crate::AppliedEdit;
use crate::names::named_enum;

named_enum! {
    /// The kind of file that holds a converted map.
    pub enum MapFormat as "a map format" {
        /// OpenEXR with ZIP: of halves if the source had halves, and of floats otherwise.
        Exr = "exr",
        /// Radiance, which keeps each texel's brightest channel within 0.4%.
        Radiance = "hdr",
        /// Eight bits of sRGB, after a [`ToneMap`].
        Png = "png",
        /// The same, at a quality of 95.
        Jpeg = "jpg",
        /// A cube with all its mips: of halves if those hold it, and of floats otherwise.
        Dds = "dds",
        /// The same, with Zstandard.
        Ktx2 = "ktx2",
    }
}

named_enum! {
    /// How each linear channel x is brought into a picture's range of 0 to 1.
    pub enum ToneMap as "a tone map" {
        /// x up to 0.6, and 1 − 0.16/(x − 0.2) above, which nears 1 with no kink.
        Shoulder = "shoulder",
        /// x/(1 + x).
        Reinhard = "reinhard",
        /// x up to 1.
        Clip = "clip",
    }
}

impl MapFormat {
    /// The format that a file extension stands for. It has no dot, and may be in any case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        extension.to_ascii_lowercase().replace("jpeg", "jpg").parse().ok()
    }

    /// The format that a file's name stands for.
    pub fn of_file(path: &std::path::Path) -> crate::Result<Self> {
        let format = path.extension().and_then(|it| Self::from_extension(it.to_str()?));
        let advice = "the extension names no map format; use .exr, .hdr, .png, .jpg, .dds or .ktx2";
        format.ok_or_else(|| crate::Error::invalid(advice).in_file(path))
    }

    /// Whether it holds a [`Layout::Cube`](crate::Layout::Cube), and no other layout.
    pub fn is_texture(self) -> bool {
        matches!(self, Self::Dds | Self::Ktx2)
    }

    /// Whether it needs a [`ToneMap`].
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg)
    }

    /// What an output of this format may take the place of.
    pub fn replaces(self) -> Replace {
        match self {
            Self::Exr => Replace::Exr,
            Self::Radiance => Replace::Radiance,
            _ => Replace::OwnMap,
        }
    }
}

/// The first line of every converted map's comment.
pub(crate) const CONVERTED: &str = "Converted by shbake";

/// What a converted map says of itself, in short lines of ASCII.
pub(crate) fn comment(edits: &[AppliedEdit]) -> String {
    edits.iter().fold(CONVERTED.into(), |comment, edit| format!("{comment}\nedit: {edit}"))
}
