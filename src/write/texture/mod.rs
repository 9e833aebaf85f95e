//! Textures with mips, in the formats that GPUs sample and the containers that engines load.

pub(crate) mod babylon;
mod bc6h;
pub(crate) mod dds;
pub(crate) mod ktx1;
pub(crate) mod ktx2;
mod packing;
mod spread;

pub(crate) use packing::Packing;

use std::borrow::Cow;
use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::sphere::cube;
use crate::{Cancellation, Result};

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
        let lights: Vec<_> = faces.map(|face| light(face, self.size)).collect();
        // A texel at a face's centre has a solid angle of (2 / size)².
        lights.iter().sum::<DVec3>() / (PI * f64::from(self.size * self.size))
    }

    /// This times `gain`, where no channel may pass `largest`. Texels that do are
    /// scaled down whole, which keeps their hue.
    pub(crate) fn scaled(&self, gain: f64, largest: f32) -> Cow<'_, Self> {
        let fits = |rgb: &[f32; 3]| Vec3::from(*rgb).max_element() <= largest;
        if gain == 1.0 && self.texels.par_iter().all(fits) {
            return Cow::Borrowed(self);
        }
        let texel = |&rgb: &[f32; 3]| {
            let rgb = Vec3::from(rgb).as_dvec3();
            let gain = gain.min(f64::from(largest) / rgb.max_element());
            (rgb * gain).as_vec3().min(Vec3::splat(largest)).to_array()
        };
        Cow::Owned(Self { texels: self.texels.par_iter().map(texel).collect(), ..*self })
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

/// A texture's bytes, ready for a container.
pub(crate) struct Packed {
    pub packing: Packing,
    pub size: u32,
    /// For each mip, each face.
    pub mips: Vec<Vec<Vec<u8>>>,
    /// The most that a channel of a mip's light has changed by, as a share of its strongest one.
    pub change: f64,
}

impl Packed {
    pub fn new(
        mips: &[Cow<'_, Mip>],
        packing: Packing,
        cancellation: &Cancellation,
    ) -> Result<Self> {
        let (packed, changes): (Vec<_>, Vec<f64>) =
            mips.par_iter().map(|mip| pack(mip, packing, cancellation)).unzip();
        cancellation.check()?;
        Ok(Self {
            packing,
            size: mips[0].size,
            mips: packed,
            change: changes.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0),
        })
    }

    pub fn face_count(&self) -> u32 {
        self.mips[0].len() as u32
    }
}

fn pack(mip: &Mip, packing: Packing, cancellation: &Cancellation) -> (Vec<Vec<u8>>, f64) {
    let size = mip.size;
    let spread = spread::within(mip, packing.largest());
    let faces = spread
        .par_chunks((size * size) as usize)
        .zip(mip.texels.par_chunks((size * size) as usize));
    let (faces, light): (Vec<_>, Vec<_>) = faces
        .map(|(spread, original)| {
            let bytes = packing.pack(spread, size, cancellation);
            let light = [light(original, size), light(&packing.unpack(&bytes, size), size)];
            (bytes, light)
        })
        .unzip();
    let [before, after] = [0, 1].map(|i| light.iter().map(|face| face[i]).sum::<DVec3>());
    let change = (after - before) / before.max_element().max(f64::MIN_POSITIVE);
    (faces, change[change.abs().max_position()])
}

/// In proportion to a face's ∫ RGB dω.
fn light(face: &[[f32; 3]], size: u32) -> DVec3 {
    let texel = |(i, &rgb): (u32, &[f32; 3])| {
        Vec3::from(rgb).as_dvec3() * f64::from(cube::relative_area(i % size, i / size, size))
    };
    (0..).zip(face).map(texel).sum()
}
