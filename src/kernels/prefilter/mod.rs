//! Convolves a cube with GGX lobes.
//!
//! With N = V = R, the GGX prefilter weighs light at a chord r from the normal by
//! (n·l)⁺ / (α² + k·r²)², where k = (1 − α²)/4. At α = 1 that is the cosine lobe, so one kernel
//! gives the diffuse map too.
//!
//! Nothing is sampled. Every texel of the map counts towards every result, through a tree of cells:
//! a cell that is small beside its distance stands for all its texels, at their centroid. A sun is
//! thus exactly where it is, with all its light, and leaves neither fireflies nor ghosts.
//!
//! The sum is divided by the lobe's exact integral, as one over the cells would lean toward the light
//! with their centroids. The map's even floor is left out of the tree, so a constant map stays constant.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod tree;

pub(crate) use tree::{Node, ROOTS_ACROSS, Tree};

use std::f64::consts::PI;

use glam::Vec3;

use super::Processor;
use crate::Result;

/// Results are made in square tiles of this side, each from one walk of the tree.
pub(crate) const TILE: u32 = 8;

/// A cell is opened while its side is over this share of its distance, or of the lobe's width.
pub(crate) const OPENING: f32 = 0.25;

/// One filtered cube.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lobe {
    pub size: u32,
    pub alpha: f32,
}

impl Lobe {
    /// A lobe is about 2α wide. One much narrower than a texel, of the result or of the finest
    /// tree, would hit or miss a sun by chance, so it is widened to that.
    pub fn new(size: u32, roughness: f32) -> Self {
        let narrowest = (0.9 / size as f32).max(1.5 / Tree::MOST_LEAVES_ACROSS as f32);
        Self { size, alpha: (roughness * roughness).max(narrowest) }
    }

    pub fn tiles_across(self) -> u32 {
        self.size.div_ceil(TILE)
    }

    pub fn tile_count(self) -> u32 {
        6 * self.tiles_across().pow(2)
    }

    /// Of the kernels' (1 − u/2) / (1 + s·u)², where u is the squared chord and s = (1 − α²)/4α². With
    /// dω = π du from 0 to 2, that is π (1/s − ln(1 + 2s)/2s²).
    fn integral(self) -> f64 {
        let s = (1.0 / (f64::from(self.alpha) * f64::from(self.alpha)) - 1.0) / 4.0;
        PI * if s < 1e-5 {
            1.0 - 4.0 * s / 3.0
        } else {
            1.0 / s - libm::log1p(2.0 * s) / (2.0 * s * s)
        }
    }

    /// The six faces, one below the other, from tiles of sums in the order of face, row and column.
    pub fn untile(self, tiles: &[[f32; 3]], tree: &Tree) -> Vec<[f32; 3]> {
        let (across, run) = (self.tiles_across(), self.size.min(TILE) as usize);
        let mut texels = Vec::with_capacity(6 * (self.size * self.size) as usize);
        for (face, y) in (0..6).flat_map(|face| (0..self.size).map(move |y| (face, y))) {
            for column in 0..across {
                let tile = (face * across + y / TILE) * across + column;
                texels
                    .extend_from_slice(&tiles[((tile * TILE + y % TILE) * TILE) as usize..][..run]);
            }
        }
        let scale = (1.0 / self.integral()) as f32;
        texels
            .iter_mut()
            .for_each(|texel| *texel = (Vec3::from(*texel) * scale + tree.floor).into());
        texels
    }
}

/// A cube for each lobe.
pub(crate) fn prefilter(
    on: Processor<'_>,
    tree: &Tree,
    lobes: &[Lobe],
) -> Result<Vec<Vec<[f32; 3]>>> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let kernel = gpu::Convolver::new(driver.workshop, tree);
        let cube = |&lobe: &Lobe| {
            let mut texels = Vec::new();
            for first in (0..lobe.tile_count()).step_by(gpu::TILES_AT_ONCE as usize) {
                let tiles = gpu::TILES_AT_ONCE.min(lobe.tile_count() - first);
                driver.submit("prefilter", |encoder| kernel.record(encoder, lobe, first, tiles))?;
                texels.extend(
                    driver.read::<[f32; 3]>(&kernel.results, (tiles * TILE * TILE) as usize)?,
                );
            }
            Ok(lobe.untile(&texels, tree))
        };
        return lobes.iter().map(cube).collect();
    }
    cpu::prefilter(tree, lobes, on.cancellation)
}
