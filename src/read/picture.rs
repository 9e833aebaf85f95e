//! What each format's reader returns: an image and what the file says about it.

use std::fmt::Display;

use glam::DVec3;

use super::Decode;
use super::color::Colors;
use super::layout::PhotoSphere;
use crate::texels::Texels;
use crate::{Error, ErrorKind, Layout, Result, Warning};

pub(crate) const MAX_HEADER_BYTES: u64 = 1 << 20;
pub(super) const MAX_FACE_SIZE: u32 = 16384;

/// At best, four bytes of Zstandard stand for a block of 128 KiB.
pub(super) const MAX_ZSTANDARD_RATIO: u64 = 32768;

pub(super) type Layers<'a> = Vec<Box<dyn Texels + 'a>>;

/// An opened file whose texels are not decoded yet. They come out linear.
pub(crate) struct Picture<'a> {
    /// For people: "OpenEXR (half, PIZ)".
    pub format: String,
    /// One image, or one for each cube of an array.
    pub layers: Layers<'a>,
    /// The layout that the file's metadata states.
    pub layout: Option<Layout>,
    pub photo_sphere: Option<PhotoSphere>,
    /// For six files whose names say so.
    pub faces_are_upside_down: bool,
    pub colors: Colors,
    /// What the format itself says that alpha means.
    pub packing: Option<Decode>,
    /// Whether the file has integer alpha, kept or not.
    pub has_alpha: bool,
    /// What Radiance's tools have multiplied each channel by.
    pub exposure: DVec3,
    pub warnings: Vec<Warning>,
}

/// Refuses a size that no layout allows. Readers call this before they take any memory.
pub(crate) fn checked_size(width: u64, height: u64) -> Result<(u32, u32)> {
    // A strip of the largest faces is the longest image, and a cross of them the largest.
    const FACE: u64 = MAX_FACE_SIZE as u64;
    if width == 0 || height == 0 {
        return Err(Error::corrupt(format!("the image is {width}×{height} and has no texels")));
    }
    if width.max(height) > 6 * FACE || width * height > 12 * FACE * FACE {
        return Err(too_large(width, height));
    }
    Ok((width as u32, height as u32))
}

pub(super) fn too_large(width: u64, height: u64) -> Error {
    Error::new(
        ErrorKind::TooLarge,
        format!(
            "{width}×{height} is past the limits of 65536×32768 for a panorama and 16384 for a face; scale the image down"
        ),
    )
}

pub(super) fn header_too_long() -> Error {
    Error::new(ErrorKind::TooLarge, "the header is past the limit of 1 MiB; export the file again")
}

/// `what` names a feature of a sound file that there is no decoder for.
pub(super) fn unsupported(what: impl Display) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format!("{what} cannot be read; export the map as OpenEXR or Radiance .hdr"),
    )
}

/// For a format whose reader is behind a Cargo feature.
#[cfg(not(all(feature = "avif", feature = "basis", feature = "jpeg-xl")))]
pub(super) fn left_out(format: &str, feature: &str) -> Error {
    let message = format!("this build cannot read {format}; build it with the feature `{feature}`");
    Error::new(ErrorKind::Unsupported, message)
}
