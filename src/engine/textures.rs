//! What an engine asks of its reflection cubemaps.

use crate::names::named_enum;

named_enum! {
    /// How a cubemap's texels are stored.
    pub enum TexelFormat as "a texel format" {
        /// Half floats: 8 bytes.
        Rgba16F = "rgba16f",
        /// Nine bits a channel and a shared exponent: 4 bytes.
        Rgb9E5 = "rgb9e5",
        /// Small floats: 4 bytes.
        R11G11B10 = "r11g11b10",
        /// Unsigned BC6H: 1 byte.
        Bc6h = "bc6h",
    }
}

/// A kind of file that only one engine loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OwnFiles {
    FilamentKtx,
    BabylonEnv,
}

pub(crate) struct Textures {
    /// Written unless a container is asked for.
    pub own_files: Option<OwnFiles>,
    pub texel_format: TexelFormat,
    /// The size of the last mip, from that of the first.
    pub(super) smallest_mip: fn(u32) -> u32,
    /// The perceptual roughness of a mip past the first, from its number, the last one's, and the
    /// size of the first.
    pub(super) roughness: fn(u32, u32, u32) -> f64,
}

impl Textures {
    pub const USUAL: Self = Self {
        own_files: None,
        texel_format: TexelFormat::Rgba16F,
        // With under 16 texels across a face, the edge of a sun's light is jagged at a roughness
        // of 1. But fewer than four mips would blend a mirror into rough surfaces.
        smallest_mip: |size| (size / 8).min(16),
        roughness: |mip, last_mip, _| f64::from(mip) / f64::from(last_mip),
    };

    /// That of each specular mip, where the engine's shader looks for it.
    pub fn roughnesses(&self, size: u32) -> Vec<f32> {
        let last = (size / (self.smallest_mip)(size)).ilog2();
        (0..=last)
            .map(|mip| if mip == 0 { 0.0 } else { (self.roughness)(mip, last, size) as f32 })
            .collect()
    }
}
