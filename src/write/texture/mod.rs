//! Textures with mips, in the formats that GPUs sample and the containers that engines load.

pub(crate) mod babylon;
pub(crate) mod dds;
pub(crate) mod ktx1;
pub(crate) mod ktx2;
mod packed;
mod spread;
mod zstd;

pub(crate) use packed::{Encoding, Excess, MipSink, Packed};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::kernels::pack::light_of_rows;
use crate::memory::room_for;
use crate::simd::vectorized;
use crate::sphere::cube;
use crate::{Result, Setting};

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
    pub(crate) fn faces(&self) -> std::slice::Chunks<'_, [f32; 3]> {
        self.texels.chunks((self.size * self.size) as usize)
    }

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

    /// A skybox's halvings down to one texel, each with the light that it has when it is clipped.
    pub(crate) fn smaller_mips(&self, largest: f32) -> Result<Vec<Self>> {
        room_for(size_of_val(&self.texels[..]) / 3, Setting::SkyboxSize)?;
        let halve = |larger: &Self| {
            let size = larger.size / 2;
            let texel = |i: u32| {
                let (mut light, mut area) = (Vec3::ZERO, 0.0);
                for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)]
                    .map(|(x, y)| (2 * (i % size) + x, 2 * (i / size) + y))
                {
                    let own = cube::relative_area(x, y % larger.size, larger.size) / 4.0;
                    let rgb = Vec3::from(larger.texels[(y * larger.size + x) as usize]);
                    light += rgb * (own * (largest / rgb.max_element().abs()).min(1.0));
                    area += own;
                }
                (light / area).to_array()
            };
            (size > 0).then(|| Self {
                size,
                texels: (0..6 * size * size).into_par_iter().map(texel).collect(),
                ..*larger
            })
        };
        Ok(std::iter::successors(halve(self), halve).collect())
    }
}
