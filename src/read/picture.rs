//! What each format's reader returns: an image and what the file says about it.

use std::fmt::Display;

use super::color::Curve;
use crate::texels::Texels;
use crate::{Error, ErrorKind, Layout, Result, Warning};

pub(crate) const MAX_HEADER_BYTES: u64 = 1 << 20;
pub(super) const MAX_FACE_SIZE: u32 = 16384;

/// An opened file whose texels are not decoded yet.
pub(crate) struct Picture<'a> {
    /// For people: "OpenEXR (half, PIZ)".
    pub format: String,
    /// One image, or one for each cube of an array.
    pub layers: Vec<Box<dyn Texels + 'a>>,
    /// The layout that the file's metadata states.
    pub layout: Option<Layout>,
    /// The primaries that the file states.
    pub primaries: Option<Chromaticities>,
    /// The curve that the reader takes off integer samples. Float samples come as stored.
    pub curve: Option<Curve>,
    pub warnings: Vec<Warning>,
}

impl<'a> Picture<'a> {
    /// One image without metadata.
    pub fn new(format: impl Into<String>, texels: impl Texels + 'a) -> Self {
        Self::of_layers(format, vec![Box::new(texels)])
    }

    /// Images of one size without metadata.
    pub fn of_layers(format: impl Into<String>, layers: Vec<Box<dyn Texels + 'a>>) -> Self {
        Self {
            format: format.into(),
            layers,
            layout: None,
            primaries: None,
            curve: None,
            warnings: Vec::new(),
        }
    }
}

/// CIE xy coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chromaticities {
    pub red: [f64; 2],
    pub green: [f64; 2],
    pub blue: [f64; 2],
    pub white: [f64; 2],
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
