//! From bytes to a stream of texels.
//!
//! `identify` tells the format from the content, and that format's module returns a `Picture`.
//! `meaning` settles its colours, `layout` where its texels lie, and `alpha` what its alpha is for.
//! `rows`, `gain`, `xmp` and `exif` hold what the formats share.

mod alpha;
pub(crate) mod astc;
#[cfg(feature = "avif")]
mod avif;
mod bitmap;
mod color;
mod doubt;
mod environment;
mod exif;
mod exr;
mod gain;
mod identify;
mod jpeg;
#[cfg(feature = "jpeg-xl")]
mod jpeg_xl;
mod layout;
mod meaning;
mod options;
mod pfm;
mod picture;
mod pixels;
mod png;
mod radiance;
mod rows;
mod source;
mod texture;
mod tiff;
mod unchanged;
mod xmp;

pub use alpha::Decode;
pub use color::ColorSpace;
pub use environment::Environment;
pub(crate) use identify::image_format;
pub use options::{BadTexels, ReadOptions};
pub use pixels::Pixels;
pub(crate) use rows::{bc6h, r11g11b10};
pub(crate) use source::ReadTap;
pub(crate) use texture::babylon::MAGIC as BABYLON_MAGIC;
