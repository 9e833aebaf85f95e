//! An image in memory, and its files.

use std::fmt;

use crate::Result;
use crate::write::image::exr::{self, Precision};
use crate::write::image::radiance;

/// Linear Rec.709 texels, all finite and none negative.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub(super) width: u32,
    pub(super) texels: Vec<[f32; 3]>,
    pub(super) precision: Precision,
    pub(super) comment: String,
}

impl Image {
    /// The number of texels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        (self.texels.len() / self.width as usize) as u32
    }

    /// The RGB texels, in rows from the top left.
    pub fn texels(&self) -> &[[f32; 3]] {
        &self.texels
    }

    /// The same, without a copy.
    pub fn into_texels(self) -> Vec<[f32; 3]> {
        self.texels
    }

    /// A ZIP-compressed OpenEXR file: of halves if the source had halves, and of floats otherwise.
    pub fn to_exr(&self) -> Result<Vec<u8>> {
        Ok(exr::encode(self.width, &self.texels, self.precision, &self.comment))
    }

    /// A Radiance `.hdr` file, which keeps each texel's brightest channel within 0.4%.
    pub fn to_radiance(&self) -> Vec<u8> {
        radiance::encode(self.width, &self.texels, &self.comment)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}×{})", self.width, self.height())
    }
}
