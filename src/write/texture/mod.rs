//! Textures with mips, in the formats that GPUs sample and the containers that engines load.

pub(crate) mod babylon;
pub(crate) mod dds;
pub(crate) mod ktx1;
pub(crate) mod ktx2;
mod packed;
mod spread;
mod zstd;

pub(crate) use packed::{Compression, Encoding, Excess, MipSink, Packed};

use glam::DVec3;
use rayon::prelude::*;

use crate::kernels::pack::light_of_rows;
use crate::simd::vectorized;

/// One level of a square texture or of a cube.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Mip {
    /// The width and the height of a face.
    pub size: u32,
    /// The perceptual roughness that it is filtered for, whose square is GGX's α.
    pub roughness: f32,
    /// Linear Rec.709, in rows from the top. A cube's faces are one below the other, in the order
    /// +X −X +Y −Y +Z −Z.
    pub texels: Vec<[f32; 3]>,
}

impl std::fmt::Debug for Mip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Mip")
            .field("size", &self.size)
            .field("roughness", &self.roughness)
            .finish_non_exhaustive()
    }
}

impl Mip {
    /// A cube's ∫ RGB dω.
    pub(crate) fn light(&self) -> DVec3 {
        let faces = self.texels.par_chunks((self.size * self.size) as usize);
        faces.map(|face| light_of_rows(face, 0, self.size)).collect::<Vec<_>>().iter().sum()
    }

    /// The highest channel of texels that are not negative, which order as their bits do.
    pub(crate) fn peak(&self) -> f32 {
        let bits = bytemuck::cast_slice::<_, i32>(&self.texels);
        f32::from_bits(vectorized!(_ => bits.iter().fold(0, |most, &own| own.max(most))) as u32)
    }
}
