//! Textures with mips, in the formats that GPUs sample and the containers that engines load.

pub(crate) mod atlas;
pub(crate) mod babylon;
pub(crate) mod dds;
pub(crate) mod ktx1;
pub(crate) mod ktx2;
mod packed;
mod spread;
mod zstd;

pub(crate) use packed::{Compression, Encoding, Excess, MipSink, Packed};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::kernels::pack::light_of_rows;
use crate::simd::vectorized;
use crate::sphere::{Mapping, Projection, cube};

/// One level of a square texture or of a cube, or a panorama.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Mip {
    /// The width and the height of a face, or the width of a panorama.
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
    /// A cube's, also for a square texture, or a panorama's.
    pub(crate) fn image(&self) -> Mapping {
        match (self.texels.len() / self.size as usize) as u32 {
            height if height < self.size => Mapping::panorama(self.size, height),
            height => Mapping { height, ..Mapping::cube(self.size) },
        }
    }

    /// A cube's radiance, filtered bilinearly.
    pub(crate) fn sample(&self, direction: DVec3) -> Vec3 {
        let size = f64::from(self.size.max(1));
        let (face, s, t) = cube::locate(direction);
        let [x, y] = [s, t].map(|along| (along + 1.0) / 2.0 * size - 0.5);
        // A texel past the face's edge is its neighbour's, as on a GPU.
        let texel = |x: f64, y: f64| {
            let [s, t] = [x, y].map(|texel| (2.0 * texel + 1.0) / size - 1.0);
            let (x, y) = Mapping::cube(size as u32).texel_at(cube::direction(face, s, t));
            let index = y as usize * size as usize + x as usize;
            self.texels.get(index).map_or(Vec3::ZERO, |&rgb| rgb.into())
        };
        let row = |y: f64| texel(x.floor(), y).lerp(texel(x.ceil(), y), (x - x.floor()) as f32);
        row(y.floor()).lerp(row(y.ceil()), (y - y.floor()) as f32)
    }

    /// Its ∫ RGB dω.
    pub(crate) fn light(&self) -> DVec3 {
        let image = self.image();
        if image.projection == Projection::Panorama {
            let sum =
                |row: &[[f32; 3]]| row.iter().map(|&rgb| Vec3::from(rgb).as_dvec3()).sum::<DVec3>();
            let rows = (0..).zip(self.texels.chunks(self.size as usize));
            return rows.map(|(y, row)| sum(row) * image.solid_angle(0, y)).sum();
        }
        let faces = self.texels.par_chunks((self.size * self.size) as usize);
        faces.map(|face| light_of_rows(face, 0, self.size)).collect::<Vec<_>>().iter().sum()
    }

    /// The highest channel of texels that are not negative, which order as their bits do.
    pub(crate) fn peak(&self) -> f32 {
        let bits = bytemuck::cast_slice::<_, i32>(&self.texels);
        f32::from_bits(vectorized!(_ => bits.iter().fold(0, |most, &own| own.max(most))) as u32)
    }
}
