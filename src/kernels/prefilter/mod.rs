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
#[cfg(feature = "gpu")]
mod lists;
#[cfg(feature = "gpu")]
pub(crate) mod staging;
pub(crate) mod tree;
mod walk;

pub(crate) use cpu::on_cpu;

use std::f64::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, Vec3};

use crate::memory::zeroed_result;
use crate::names::named_enum;
use crate::sphere::{Mapping, Projection};
use crate::{Result, Setting};

/// Results are made in square tiles of this side, each from one walk of the tree.
const TILE: u32 = 8;

/// Such a tree fits a binding at wgpu's default limit.
const MOST_LEAVES_ACROSS: u32 = 512;

/// From this α up, light at the horizon counts enough for the cosine's kink there to need finer cells.
const WIDE: f32 = 0.15;

named_enum! {
    /// How closely the prefilter follows the convolution. Both keep a sun's light, and neither rings.
    pub enum Quality as "a quality" {
        /// Within 0.5% RMS.
        Exact = "exact",
        /// Within 2% RMS, with about a third of the work.
        Fast = "fast",
    }
}

/// Some lobes, and the tree that serves them.
pub(crate) struct Filtering {
    lobes: Vec<Lobe>,
    quality: Quality,
    leaves_across: u32,
    source: SourceTexels,
    /// The size that its memory grows with.
    setting: Setting,
}

/// The mean of the squares of a map's texel's two sides, as far as that is made up for. A panorama's grows by
/// `at_horizon` times the squared sine from its pole. As in `shaders/kernels/prefilter/node.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SourceTexels {
    pub pole: [f32; 3],
    pub at_pole: f32,
    pub at_horizon: f32,
    pub padding: [f32; 3],
}

impl SourceTexels {
    fn new(source: &Mapping, turn: DMat3, alpha: f32) -> Self {
        let [across, down] = [2.0 * PI / f64::from(source.width), PI / f64::from(source.height)];
        let [at_pole, at_horizon] = match source.projection {
            Projection::Panorama => [down * down / 2.0, across * across / 2.0],
            _ => [4.0 * PI / source.texel_count() as f64, 0.0],
        };
        // The correction is of second order, so it holds only for texels that are small beside the lobe.
        let share = (f64::from(alpha * alpha).min(2e-4) / (at_pole + at_horizon)).min(1.0);
        let [at_pole, at_horizon] = [at_pole, at_horizon].map(|square| (square * share) as f32);
        Self { pole: turn.y_axis.as_vec3().into(), at_pole, at_horizon, padding: [0.0; 3] }
    }

    fn squared_side(&self, direction: Vec3) -> f32 {
        let height = direction.dot(self.pole.into());
        self.at_pole + self.at_horizon * (1.0 - height * height)
    }
}

impl Filtering {
    /// For a source whose directions d move to `turn`·d.
    pub fn new(
        lobes: Vec<Lobe>,
        quality: Quality,
        source: &Mapping,
        turn: DMat3,
        setting: Setting,
    ) -> Self {
        let alpha = lobes.iter().map(|lobe| lobe.alpha).fold(1.0, f32::min);
        let (needed, least) = match quality {
            Quality::Exact => (6.0 / alpha, 256),
            Quality::Fast => (3.0 / alpha, 128),
        };
        let leaves_across = (needed as u32).next_power_of_two().clamp(least, MOST_LEAVES_ACROSS);
        Self {
            lobes,
            quality,
            leaves_across,
            source: SourceTexels::new(source, turn, alpha),
            setting,
        }
    }

    /// With leaves no coarser than a cube of this size, where the tree has room for those. A sun that moves
    /// is then placed as finely as that cube shows it.
    #[cfg(feature = "gpu")]
    pub fn with_leaves_of(self, size: u32) -> Self {
        Self { leaves_across: self.leaves_across.max(size.min(MOST_LEAVES_ACROSS)), ..self }
    }

    /// The cube that the tree is built on.
    pub fn leaves(&self) -> Mapping {
        Mapping::cube(self.leaves_across)
    }

    /// A cell is opened while its side is over this share of its distance, or of the lobe's width.
    fn opening(&self) -> f32 {
        if self.quality == Quality::Exact { 0.25 } else { 0.5 }
    }

    /// Of the level where a walk starts.
    fn roots_across(&self, lobe: Lobe) -> u32 {
        tree::TOP_ACROSS
            << (u32::from(self.quality == Quality::Exact) + u32::from(lobe.alpha >= WIDE))
    }

    fn black_cubes(&self) -> Result<Vec<Vec<[f32; 3]>>> {
        self.lobes
            .iter()
            .map(|lobe| zeroed_result(Mapping::cube(lobe.size).texel_count(), self.setting))
            .collect()
    }
}

/// One filtered cube.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lobe {
    size: u32,
    alpha: f32,
}

impl Lobe {
    /// About the nanoseconds that a core takes for a texel.
    pub const COST: u64 = 1500;

    /// A lobe is about 2α wide. One much narrower than a texel, of the result or of the finest
    /// tree, would hit or miss a sun by chance, so it is widened to that.
    pub fn new(size: u32, roughness: f32) -> Self {
        let narrowest = (0.9 / size as f32).max(1.5 / MOST_LEAVES_ACROSS as f32);
        Self { size, alpha: (roughness * roughness).max(narrowest) }
    }

    /// The size from which a cube can be enlarged within the filter's own error: a texel is α/5 across.
    pub fn size_to_interpolate(self) -> u32 {
        ((9.9 / self.alpha) as u32).next_power_of_two().max(128)
    }

    fn tiles_across(self) -> u32 {
        self.size.div_ceil(TILE)
    }

    #[cfg(feature = "gpu")]
    fn tile_count(self) -> u32 {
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

    /// Puts a tile in its place among some whole rows of tiles.
    fn untile(self, number: u32, tile: &[[f32; 3]], rows: &mut [[f32; 3]]) {
        let (size, run) = (self.size as usize, self.size.min(TILE) as usize);
        let [top, left] = [number / self.tiles_across(), number % self.tiles_across()]
            .map(|at| at as usize * run);
        for (y, texels) in (top..top + run).zip(tile.chunks(TILE as usize)) {
            rows[y * size + left..][..run].copy_from_slice(&texels[..run]);
        }
    }
}

/// A cube for each lobe, from the sums of the leaves.
#[cfg(feature = "gpu")]
pub(crate) fn on_gpu(
    on: super::Processor<'_>,
    driver: &crate::gpu::Driver<'_>,
    leaves: &wgpu::Buffer,
    filtering: &Filtering,
) -> Result<Vec<Vec<[f32; 3]>>> {
    use crate::gpu::{assembler::Wgsl, primitives::Access};

    /// A submission weighs at most about half a billion cells, which no GPU's watchdog notices.
    const TILES_AT_ONCE: u32 = 4096;

    let (workshop, mut cubes) = (driver.workshop, filtering.black_cubes()?);
    let layout = workshop.context.buffer_layout(&[Access::ReadWrite]);
    let kernel = gpu::Convolver::new(workshop, filtering, Wgsl::file(gpu::TO_TILES), &layout)?;
    let room = kernel.tile_count.min(TILES_AT_ONCE) * TILE * TILE;
    let results = workshop.storage("filtered", 12 * u64::from(room));
    let sink = workshop.bind(&layout, &[&results]);
    driver.submit("tree", |encoder| kernel.record_tree(workshop, encoder, leaves))?;
    let mut places = filtering
        .lobes
        .iter()
        .enumerate()
        .flat_map(|(cube, &lobe)| (0..lobe.tile_count()).map(move |tile| (cube, lobe, tile)));
    for first in (0..kernel.tile_count).step_by(TILES_AT_ONCE as usize) {
        let tiles = first..kernel.tile_count.min(first + TILES_AT_ONCE);
        let texels = tiles.len() * (TILE * TILE) as usize;
        driver.submit("prefilter", |encoder| {
            kernel.record(workshop, encoder, tiles.clone(), &sink)
        })?;
        for (tile, (cube, lobe, number)) in
            driver.read(&results, texels)?.chunks((TILE * TILE) as usize).zip(&mut places)
        {
            lobe.untile(number, tile, &mut cubes[cube]);
        }
        on.advance(texels as u64 * Lobe::COST)?;
    }
    Ok(cubes)
}
