//! The selection on the GPU, where its count stays from the compaction to the scan.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::{MOST_SELECTED, Ranked};
use crate::Result;
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::{Batch, TILE_ROWS};
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{
    Count, FusedCompact, FusedScan, Kernel, KeyType, Monoid, Shader, Sort,
};
use crate::gpu::{Fused, Workshop};
use crate::kernels::meter;
use crate::sphere::Mapping;
use crate::texels::Meter;

pub(crate) const MONOID: &str = "kernels/select/monoid";

/// Enough for four percentiles and the sun.
const MOST_KEY_RANGES: u32 = 5;

/// `Element` in `shaders/kernels/select/monoid.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SoFar {
    weight: u64,
    light: f32,
    padding: u32,
}

/// Record every batch, the sort and the scan, and read the last four buffers.
pub(super) struct Selector<'a> {
    workshop: &'a Workshop,
    width: u32,
    capacity: u32,
    compact: Arc<Fused<FusedCompact>>,
    add_count: Arc<Kernel>,
    sort: Arc<Sort>,
    scan: Arc<Fused<FusedScan>>,
    meter: Buffer,
    ranges: Buffer,
    kept_of_batch: Buffer,
    /// May pass the capacity.
    pub count: Buffer,
    pub inverted_keys: Buffer,
    pub positions: Buffer,
    pub so_far: Buffer,
}

impl<'a> Selector<'a> {
    pub fn new(workshop: &'a Workshop, meter: &Meter, ranges: &[[u32; 2]]) -> Result<Self> {
        let mapping = &meter.mapping;
        let capacity = mapping.texel_count().min(MOST_SELECTED.into());
        let mut padded = [[1, 0, 0, 0]; MOST_KEY_RANGES as usize];
        for (entry, range) in padded.iter_mut().zip(ranges) {
            entry[..2].copy_from_slice(range);
        }
        let buffers = [Uniform, Read, Read, Read, Uniform, Uniform, ReadWrite, ReadWrite];
        Ok(Self {
            workshop,
            width: mapping.width,
            capacity: capacity as u32,
            compact: workshop.fused(filter(mapping), &buffers, FusedCompact::new)?,
            add_count: workshop.kernel(count_shader()),
            sort: workshop
                .keep(&Wgsl::file(MONOID), || Sort::new(&workshop.context, KeyType::U32))?,
            scan: workshop.fused(
                scanner(mapping),
                &[Read, Read, ReadWrite, Read],
                |context, fusion| FusedScan::new(context, &Monoid::of(Wgsl::file(MONOID))?, fusion),
            )?,
            meter: meter::buffer(workshop, meter),
            ranges: workshop.constants("key ranges", &padded),
            kept_of_batch: workshop.storage("kept", 4),
            count: workshop.storage("selected", 4),
            inverted_keys: workshop.storage("keys", 4 * capacity),
            positions: workshop.storage("positions", 4 * capacity),
            so_far: workshop.storage("light so far", capacity * size_of::<SoFar>() as u64),
        })
    }

    pub fn record(&self, encoder: &mut CommandEncoder, batch: &Batch<'_>) -> Result<()> {
        let own = [&self.meter, &self.ranges, &self.count, &self.inverted_keys, &self.positions];
        let resources = self.compact.bind(self.workshop, &batch.buffers_and(&own));
        let indices = batch.tile_count() * TILE_ROWS * self.width;
        self.compact.primitive.record(
            encoder,
            &resources,
            self.kept_of_batch.slice(..),
            indices,
        )?;
        self.workshop.dispatch(
            encoder,
            &self.add_count,
            &[&self.kept_of_batch, &self.count],
            [1, 1],
        )
    }

    pub fn record_sort(&self, encoder: &mut CommandEncoder) -> Result<()> {
        let (keys, positions) = (self.inverted_keys.slice(..), self.positions.slice(..));
        // Batches arrive in any order. Sorting by position first makes the result repeatable.
        self.sort.pairs(encoder, positions, keys, self.selected())?;
        Ok(self.sort.pairs(encoder, keys, positions, self.selected())?)
    }

    pub fn record_scan(&self, encoder: &mut CommandEncoder) -> Result<()> {
        let buffers = [&self.inverted_keys, &self.positions, &self.so_far, &self.meter];
        Ok(self.scan.primitive.record(
            encoder,
            &self.scan.bind(self.workshop, &buffers),
            self.selected(),
        )?)
    }

    fn selected(&self) -> Count<'_> {
        Count::indirect(self.count.slice(..), self.capacity)
    }
}

pub(super) fn ranked(
    (inverted_keys, positions): (&[u32], &[u32]),
    so_far: &[SoFar],
) -> Vec<Ranked> {
    let texel = |((inverted, &position), sum): ((&u32, _), &SoFar)| Ranked {
        key: !inverted,
        position,
        weight_so_far: sum.weight,
        light_so_far: sum.light,
    };
    inverted_keys.iter().zip(positions).zip(so_far).map(texel).collect()
}

pub(crate) fn filter(mapping: &Mapping) -> Wgsl {
    meter::reading(Wgsl::file("kernels/select/compact"), mapping, 1)
        .set("MOST_KEY_RANGES", MOST_KEY_RANGES)
}

pub(crate) fn count_shader() -> Shader {
    Shader::new("shbake count", Wgsl::file("kernels/select/count"), &[Read, ReadWrite])
}

pub(crate) fn scanner(mapping: &Mapping) -> Wgsl {
    meter::reading(Wgsl::file("kernels/select/scan"), mapping, 1)
}
