//! From bytes to a stream of texels.
//!
//! `identify` tells the format from the content, and that format's module returns a `Picture`.
//! `layout` and `color` then decide where its texels lie and what their values mean. `rows` holds
//! what the formats share.

mod color;
mod environment;
mod exr;
mod identify;
mod jpeg;
mod layout;
mod pfm;
mod picture;
mod pixels;
mod png;
mod radiance;
mod rows;
mod source;
mod texture;
mod tiff;

pub use color::ColorSpace;
pub use environment::{Environment, ReadOptions};
pub use pixels::Pixels;
pub(crate) use rows::{r11g11b10, rgb9e5};
