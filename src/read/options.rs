//! What a user can say about an input.

use super::{ColorSpace, Decode, ReadTap};
use crate::Layout;
use crate::names::named_enum;

/// How to read an input where its own metadata is missing or wrong.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The layout, in place of the one that the metadata or the shape suggests.
    pub layout: Option<Layout>,
    /// The colour space, in place of the one that the file states or implies.
    pub color_space: Option<ColorSpace>,
    /// What an integer image's alpha means. Without this, alpha that matters is an error.
    pub decode: Option<Decode>,
    /// The EXR layer or part to read, or the number, from 0, of one map of a DDS or KTX array.
    pub layer: Option<String>,
    /// What NaN and infinite texels count as. By default they are filled, a light that overflowed
    /// counts as 65504, and a map in which that leaves real doubt is an error.
    pub bad_texels: Option<BadTexels>,
    /// Fail on NaN and infinite texels instead of replacing them.
    pub strict: bool,
    /// For a packed cube's face, whose alpha an optimiser dropped because it was 1 throughout.
    pub(crate) implies_alpha: bool,
    /// The level to read of a texture with mips.
    pub(crate) mip: u32,
    pub(crate) tap: Option<ReadTap>,
}

named_enum! {
    /// What NaN and infinite texels count as.
    pub enum BadTexels as "a way to replace bad texels" {
        /// The light of their neighbours.
        Fill = "fill",
        /// 0, or 65504 for +∞.
        Limit = "limit",
    }
}
