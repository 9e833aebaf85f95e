//! The suns' holes, the clamp and the ground on the GPU. `texels/edited.rs` is the twin.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::meter;
use crate::gpu::Workshop;
use crate::gpu::batch::{Batch, MapShape, TILE_ROWS, Tile};
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{DeviceTraits, Kernel, Monoid, Reduce, Shader};
use crate::sphere::Mapping;
use crate::texels::{Edited, Hole, SampleFormat};
use crate::{Error, Result};

/// What a clamp has kept of the light, and what it has removed.
pub(super) type Shares = [f32; 2];

/// As in `shaders/kernels/edit/rows.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Changes {
    pub up: [f32; 3],
    pub tallest: f32,
    pub ground: [f32; 3],
    pub limit: f32,
    pub hole_count: u32,
    pub padding: [u32; 3],
    pub holes: [PackedHole; MOST_HOLES],
}

const MOST_HOLES: usize = crate::Edits::MOST_SUNS as usize;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedHole {
    pub axis: [f32; 3],
    pub reach: f32,
    pub fill: [f32; 3],
    pub glints_beyond: f32,
    pub glints_above: f32,
    pub padding: [u32; 3],
}

impl Changes {
    fn new(edited: &Edited<'_>) -> Self {
        let mut changes = Self {
            tallest: -1.0,
            limit: edited.limit.unwrap_or(-1.0),
            hole_count: edited.holes.len() as u32,
            ..Zeroable::zeroed()
        };
        if let Some(ground) = edited.ground {
            (changes.up, changes.tallest) = (ground.up.into(), ground.tallest);
            changes.ground = ground.fill;
        }
        for (packed, &Hole { cone, glints, fill }) in changes.holes.iter_mut().zip(&edited.holes) {
            *packed = PackedHole {
                axis: cone.axis.into(),
                reach: cone.reach,
                fill,
                glints_beyond: glints.beyond,
                glints_above: glints.above,
                padding: [0; 3],
            };
        }
        changes
    }
}

/// Record every batch and then the totals, and read the light.
pub(super) struct Editor<'a> {
    workshop: &'a Workshop,
    mapping: Mapping,
    kernel: Arc<Kernel>,
    reduce: Arc<Reduce>,
    meter: Buffer,
    changes: Buffer,
    shape: Buffer,
    floats: Buffer,
    partials: Buffer,
    pub light: Buffer,
}

impl<'a> Editor<'a> {
    /// For batches of at most `rows` rows.
    pub fn new(workshop: &'a Workshop, edited: &Edited<'_>, rows: u32) -> Result<Self> {
        let (context, mapping, sum) =
            (&workshop.context, edited.meter.mapping, Monoid::sum::<Shares>());
        let texels = u64::from(mapping.width) * u64::from(rows.min(mapping.height));
        Ok(Self {
            workshop,
            mapping,
            kernel: workshop.kernel(shader(context.traits(), &mapping)),
            reduce: workshop.keep(sum.wgsl(), || Ok::<_, Error>(Reduce::new(context, &sum)))?,
            meter: meter::buffer(workshop, edited.meter),
            changes: workshop.constants("changes", &[Changes::new(edited)]),
            shape: workshop.constants("map", &[MapShape::new(&mapping, SampleFormat::Float)]),
            floats: workshop.storage("edited", texels * size_of::<[f32; 3]>() as u64),
            partials: workshop
                .storage("partials", u64::from(mapping.height) * size_of::<Shares>() as u64),
            light: workshop.storage("light", size_of::<Shares>() as u64),
        })
    }

    /// Edits a batch into floats, which last until the next one, and has `then` record their use.
    pub fn record(
        &self,
        encoder: &mut CommandEncoder,
        batch: &Batch<'_>,
        then: impl FnOnce(&mut CommandEncoder, &Batch<'_>) -> Result<()>,
    ) -> Result<()> {
        let place = |end: &mut u32, tile: &Tile| {
            let offset = std::mem::replace(end, *end + 3 * tile.rows * self.mapping.width);
            Some(Tile { offset, ..*tile })
        };
        let places = Vec::from_iter(batch.tiles.iter().scan(0, place));
        let edited = Batch::new(self.workshop, &self.shape, &self.floats, &places);
        let own = [&self.meter, &self.changes, &edited.table, &self.floats, &self.partials];
        let grid = [batch.tile_count(), TILE_ROWS];
        self.workshop.dispatch(encoder, &self.kernel, &batch.buffers_and(&own), grid)?;
        then(encoder, &edited)
    }

    pub fn record_totals(&self, encoder: &mut CommandEncoder) -> Result<()> {
        Ok(self.reduce.record(
            encoder,
            self.partials.slice(..),
            self.light.slice(..),
            self.mapping.height,
        )?)
    }
}

pub(crate) fn shader(traits: DeviceTraits, mapping: &Mapping) -> Shader {
    let wgsl =
        meter::reading(traits.over(&Monoid::sum::<Shares>(), "kernels/edit/rows"), mapping, 0)
            .set("MOST_HOLES", MOST_HOLES as u32);
    Shader::new(
        "shbake edit",
        wgsl,
        &[Uniform, Read, Read, Read, Uniform, Read, ReadWrite, ReadWrite],
    )
}
