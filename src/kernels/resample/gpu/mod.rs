//! Resampling on the GPU, of a map that has gone up or of a caller's texture.
//!
//! A texel is linear in the source, so each slab of a map adds its own share to the texel's sums: its RGB
//! times a weight, and that weight.

mod lists;
mod rows;
mod slabs;

use std::ops::Range;
use std::sync::Arc;

use glam::DMat3;
use wgpu::{BindGroup, Buffer, CommandEncoder};

pub(super) use self::lists::KeptLists;
use self::lists::{ChunkLists, ChunkSums};
#[cfg(test)]
pub(crate) use self::slabs::shaders;
use self::slabs::{SlabResampler, Slabs};
use super::grid::Grid;
use super::{Plan, Smoothing, WIDEST_BLOCK_ON_GPU};
use crate::gpu::batch::{Batch, Tile};
use crate::gpu::primitives::Access::{Read, Uniform};
use crate::gpu::texture::sunless_layout;
use crate::gpu::{ResidentMap, Workshop};
use crate::kernels::pack::Strips;
use crate::sphere::Mapping;
use crate::{Cancellation, Result, Setting};

/// Makes an image of a map, a chunk of strips at a time.
pub(crate) struct ChunkResampler<'a> {
    workshop: &'a Workshop,
    plan: &'a Plan,
    strips: Strips,
    kernel: SlabResampler,
    slabs: Vec<BindGroup>,
}

impl<'a> ChunkResampler<'a> {
    /// With `smoothing`, the plan starts from its fine texels.
    pub fn new(
        workshop: &'a Workshop,
        map: &'a ResidentMap,
        smoothing: Option<&Smoothing>,
        plan: &'a Plan,
        target: &Mapping,
    ) -> Self {
        let (batches, layout) =
            (map.batches(workshop), &workshop.context.buffer_layout(&[Uniform, Read, Read]));
        let tiles = &Vec::from_iter(batches.iter().map(|batch| batch.tiles));
        let slabs = Slabs { tiles, layout, is_texture: false };
        let bind = |batch: &Batch<'_>| workshop.bind(layout, &batch.buffers_and(&[]));
        Self {
            workshop,
            plan,
            strips: Strips::of(target),
            kernel: SlabResampler::new(workshop, slabs, smoothing, &plan.grid, target),
            slabs: batches.iter().map(bind).collect(),
        }
    }

    pub fn lists(&self, chunk: Range<u32>) -> Arc<ChunkLists> {
        ChunkLists::of(self.workshop, self.plan, self.strips, chunk)
    }

    /// Returns the sums. Every strip has the room of a whole one.
    pub fn record(&self, encoder: &mut CommandEncoder, chunk: &ChunkLists) -> Result<Buffer> {
        let sums = chunk.zeroed_sums(self.workshop);
        self.kernel.record(self.workshop, encoder, &self.slabs, chunk, &sums)?;
        Ok(sums.texels)
    }
}

/// Makes a whole cube of a texture, time after time in the same buffers.
pub(crate) struct TextureResampler {
    kernel: SlabResampler,
    lists: Arc<ChunkLists>,
    sums: ChunkSums,
}

impl TextureResampler {
    /// For a source whose directions d move to `turn`·d.
    pub fn new(
        workshop: &Workshop,
        source: &Mapping,
        smoothing: Option<&Smoothing>,
        turn: DMat3,
        target: &Mapping,
    ) -> Result<Self> {
        let (fine, strips) = (smoothing.map_or(source, |it| &it.fine), Strips::of(target));
        let grid = Grid::new(fine, turn, target, WIDEST_BLOCK_ON_GPU);
        let plan = Plan::new(grid, turn, target, Setting::Size, &Cancellation::default())?;
        let whole = [Tile { offset: 0, first_row: 0, rows: source.height }];
        let layout = &sunless_layout(&workshop.context);
        let slabs = Slabs { tiles: &[&whole], layout, is_texture: true };
        let lists = ChunkLists::of(workshop, &plan, strips, 0..strips.count());
        Ok(Self {
            kernel: SlabResampler::new(workshop, slabs, smoothing, &plan.grid, target),
            sums: lists.zeroed_sums(workshop),
            lists,
        })
    }

    pub fn sums(&self) -> &Buffer {
        &self.sums.texels
    }

    pub fn record(
        &self,
        workshop: &Workshop,
        encoder: &mut CommandEncoder,
        probe: &BindGroup,
    ) -> Result<()> {
        self.kernel.record(workshop, encoder, std::slice::from_ref(probe), &self.lists, &self.sums)
    }
}
