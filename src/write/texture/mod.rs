//! Textures with mips, in the formats that GPUs sample and the containers that engines load.

pub(crate) mod babylon;
pub(crate) mod dds;
pub(crate) mod ktx1;
pub(crate) mod ktx2;
mod packed;
mod packing;
mod spread;

pub(crate) use packed::{Excess, Packed};
pub(crate) use packing::Packing;

use std::borrow::Cow;
use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::simd::vectorized;
use crate::sphere::cube;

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

    /// A cube's mean over the sphere.
    pub(crate) fn mean(&self) -> DVec3 {
        let faces = self.texels.par_chunks((self.size * self.size) as usize);
        let lights: Vec<_> = faces.map(|face| light(face, 0, self.size)).collect();
        // A texel at a face's centre has a solid angle of (2 / size)².
        lights.iter().sum::<DVec3>() / (PI * f64::from(self.size * self.size))
    }

    /// This with its texels [`scaled`].
    pub(crate) fn scaled(&self, gain: f64, largest: f32) -> Cow<'_, Self> {
        match scaled(&self.texels, gain, largest) {
            Cow::Borrowed(_) => Cow::Borrowed(self),
            Cow::Owned(texels) => Cow::Owned(Self { texels, ..*self }),
        }
    }

    /// This cube and its halvings down to one texel, each with the same light.
    pub(crate) fn with_smaller_mips(&self) -> Vec<Self> {
        let halve = |larger: &Self| {
            let size = larger.size / 2;
            let texel = |i: u32| {
                let (mut light, mut area) = (Vec3::ZERO, 0.0);
                for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)]
                    .map(|(x, y)| (2 * (i % size) + x, 2 * (i / size) + y))
                {
                    let own = cube::relative_area(x, y % larger.size, larger.size) / 4.0;
                    light += Vec3::from(larger.texels[(y * larger.size + x) as usize]) * own;
                    area += own;
                }
                (light / area).to_array()
            };
            (size > 0).then(|| Self {
                size,
                texels: (0..6 * size * size).map(texel).collect(),
                ..*larger
            })
        };
        std::iter::successors(Some(self.clone()), halve).collect()
    }
}

/// In proportion to the ∫ RGB dω of some rows of a face.
fn light(rows: &[[f32; 3]], first_row: u32, size: u32) -> DVec3 {
    let (mut areas, mut sums) = (vec![0.0; size as usize], [DVec3::ZERO; 4]);
    vectorized!(_ => for (y, row) in (first_row..).zip(rows.chunks(size as usize)) {
        for (x, area) in areas.iter_mut().enumerate() {
            *area = cube::relative_area(x as u32, y, size);
        }
        // Four sums, so that each addition need not wait for the last.
        for (texels, areas) in row.chunks(4).zip(areas.chunks(4)) {
            for ((sum, &rgb), &area) in sums.iter_mut().zip(texels).zip(areas) {
                *sum += Vec3::from(rgb).as_dvec3() * f64::from(area);
            }
        }
    });
    sums.iter().sum()
}

/// Texels times `gain`, where no channel may pass `largest`. Those that do are scaled down whole, which
/// keeps their hue.
fn scaled(texels: &[[f32; 3]], gain: f64, largest: f32) -> Cow<'_, [[f32; 3]]> {
    if gain == 1.0 && peak(texels) <= largest {
        return Cow::Borrowed(texels);
    }
    let texel = |&rgb: &[f32; 3]| {
        let rgb = Vec3::from(rgb).as_dvec3();
        let gain = gain.min(f64::from(largest) / rgb.max_element());
        (rgb * gain).as_vec3().min(Vec3::splat(largest)).to_array()
    };
    texels.iter().map(texel).collect()
}

/// The highest channel of texels that are not negative, which order as their bits do.
pub(crate) fn peak(texels: &[[f32; 3]]) -> f32 {
    let bits = bytemuck::cast_slice::<_, i32>(texels);
    f32::from_bits(vectorized!(_ => bits.iter().fold(0, |most, &own| own.max(most))) as u32)
}
