//! Maps as image files.

pub(crate) mod exr;
pub(crate) mod radiance;
mod writer;

pub(crate) use writer::ImageWriter;

use crate::names::named_enum;

named_enum! {
    /// The kind of file that holds a converted map.
    pub enum MapFormat as "a map format" {
        /// OpenEXR with ZIP: of halves if the source had halves, and of floats otherwise.
        Exr = "exr",
        /// Radiance, which keeps each texel's brightest channel within 0.4%.
        Radiance = "hdr",
    }
}
