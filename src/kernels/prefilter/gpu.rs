//! The prefilter on the GPU. All its buffers are made at the start, and all lobes share its dispatches.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::tree::{Node, TOP_ACROSS, start_of};
use super::{Filtering, Lobe, SourceTexels, TILE};
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Monoid, Reduce, Shader};
use crate::{Error, Result};

/// A submission weighs at most about half a billion cells, which no GPU's watchdog notices.
const TILES_AT_ONCE: u32 = 4096;

pub(crate) const FLOOR: &str = "kernels/prefilter/floor";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LobeTiles {
    pub size: u32,
    pub alpha: f32,
    /// One over its integral.
    pub scale: f32,
    pub roots_across: u32,
    /// Those of all lobes are counted together.
    pub first_tile: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TreeShape {
    pub source: SourceTexels,
    pub leaves_across: u32,
    pub opening: f32,
    pub lobe_count: u32,
    pub padding: u32,
}

/// Record the tree, and then the batches of tiles.
pub(super) struct Convolver<'a> {
    workshop: &'a Workshop,
    reduce: Arc<Reduce>,
    leaves_across: u32,
    tile_count: u32,
    shape: Buffer,
    lobes: Buffer,
    /// The cells across each level above the leaves, from the bottom up.
    levels: Vec<(u32, Buffer)>,
    /// The first tile of each batch.
    starts: Vec<Buffer>,
    floor: Buffer,
    nodes: Buffer,
    /// The RGB texels of the tiles that were last recorded.
    pub results: Buffer,
}

impl<'a> Convolver<'a> {
    pub fn new(workshop: &'a Workshop, filtering: &Filtering) -> Result<Self> {
        let (&Filtering { leaves_across, source, .. }, mut tile_count) = (filtering, 0);
        let lobes = Vec::from_iter(filtering.lobes.iter().map(|&lobe| {
            let Lobe { size, alpha } = lobe;
            let (scale, first_tile) = ((1.0 / lobe.integral()) as f32, tile_count);
            tile_count += lobe.tile_count();
            LobeTiles { size, alpha, scale, roots_across: filtering.roots_across(lobe), first_tile }
        }));
        let shape = TreeShape {
            leaves_across,
            source,
            opening: filtering.opening(),
            lobe_count: lobes.len() as u32,
            padding: 0,
        };
        let levels =
            (1..).map(|level| leaves_across >> level).take_while(|&across| across >= TOP_ACROSS);
        let reduce = || {
            Ok::<_, Error>(Reduce::new(
                &workshop.context,
                &Monoid::of(Wgsl::file(FLOOR))?.commutative(),
            ))
        };
        Ok(Self {
            workshop,
            reduce: workshop.keep(&Wgsl::file(FLOOR), reduce)?,
            leaves_across,
            tile_count,
            shape: workshop.constants("tree", &[shape]),
            lobes: workshop.constants("lobes", &lobes),
            levels: levels.map(|across| (across, workshop.constants("level", &[across]))).collect(),
            starts: (0..tile_count)
                .step_by(TILES_AT_ONCE as usize)
                .map(|first| workshop.constants("batch", &[first]))
                .collect(),
            floor: workshop.storage("floor", 16),
            nodes: workshop
                .storage("nodes", (start_of(2 * leaves_across) * size_of::<Node>()) as u64),
            results: workshop
                .storage("filtered", 12 * u64::from(tile_count.min(TILES_AT_ONCE) * TILE * TILE)),
        })
    }

    /// Each leaf is RGB times a weight, and that weight.
    pub fn record_tree(&self, encoder: &mut CommandEncoder, leaves: &Buffer) -> Result<()> {
        let (Self { workshop, shape, floor, nodes, .. }, [_, of_leaves, merge]) = (self, shaders());
        let grid = |across: u32| [across.div_ceil(8), (6 * across).div_ceil(8)];
        self.reduce.record(
            encoder,
            leaves.slice(..),
            floor.slice(..),
            6 * self.leaves_across.pow(2),
        )?;
        workshop.dispatch(
            encoder,
            &workshop.kernel(of_leaves),
            &[shape, floor, leaves, nodes],
            grid(self.leaves_across),
        )?;
        let merge = workshop.kernel(merge);
        self.levels.iter().try_for_each(|(across, level)| {
            workshop.dispatch(encoder, &merge, &[level, nodes], grid(*across))
        })
    }

    pub fn batches(&self) -> impl Iterator<Item = Range<u32>> {
        (0..self.tile_count)
            .step_by(TILES_AT_ONCE as usize)
            .map(|first| first..self.tile_count.min(first + TILES_AT_ONCE))
    }

    pub fn record(&self, encoder: &mut CommandEncoder, batch: Range<u32>) -> Result<()> {
        let (start, [convolve, ..]) =
            (&self.starts[(batch.start / TILES_AT_ONCE) as usize], shaders());
        let buffers = [&self.shape, start, &self.floor, &self.lobes, &self.nodes, &self.results];
        self.workshop.dispatch(
            encoder,
            &self.workshop.kernel(convolve),
            &buffers,
            [batch.len() as u32],
        )
    }
}

pub(crate) fn shaders() -> [Shader; 3] {
    let file = |path| Wgsl::file(path).set("TILE", TILE).set("TOP_ACROSS", TOP_ACROSS);
    [
        Shader::new(
            "shbake prefilter",
            file("kernels/prefilter/convolve"),
            &[Uniform, Uniform, Read, Read, Read, ReadWrite],
        ),
        Shader::new(
            "shbake leaves",
            file("kernels/prefilter/leaves"),
            &[Uniform, Read, Read, ReadWrite],
        ),
        Shader::new("shbake merge", file("kernels/prefilter/merge"), &[Uniform, ReadWrite]),
    ]
}
