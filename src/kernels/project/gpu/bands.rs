//! The projection of a file's bands.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use wgpu::{Buffer, CommandEncoder};

use super::{Method, NineColours, PARTIAL_BYTES, nine_colours};
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::Batch;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Access, Count, DeviceTraits, Kernel, Reduce, Shader, WORKGROUP_SIZE};
use crate::sh::basis;
use crate::sphere::{Mapping, PanoramaWeights, Projection};
use crate::{Error, Result};

/// A batch has too few tiles to fill a GPU, so each is shared out. Eight bands need all of these.
const GROUPS_A_TILE: u32 = 8;

/// Record every batch and then the reduction, and read the totals.
pub(crate) struct BandProjection<'a> {
    workshop: &'a Workshop,
    mapping: Mapping,
    probes: u32,
    bands: usize,
    /// One for every nine coefficients.
    layers: u32,
    strips_across: u32,
    kernel: Arc<Kernel>,
    reduce: Arc<Reduce>,
    strips: Buffer,
    tables: Option<Buffer>,
    partials: Buffer,
    /// Those of each probe, layer after layer.
    pub totals: Buffer,
}

impl<'a> BandProjection<'a> {
    pub fn new(
        workshop: &'a Workshop,
        mapping: &Mapping,
        probes: u32,
        bands: usize,
    ) -> Result<Self> {
        let (context, monoid) = (&workshop.context, nine_colours());
        let layers = (bands * bands).div_ceil(9) as u32;
        let strips_across = mapping.width.div_ceil(WORKGROUP_SIZE).min(GROUPS_A_TILE / layers);
        let total_bytes = u64::from(layers * probes) * PARTIAL_BYTES;
        Ok(Self {
            workshop,
            mapping: *mapping,
            probes,
            bands,
            layers,
            strips_across,
            kernel: workshop.kernel(shader(context.traits(), mapping.projection, bands)),
            reduce: workshop
                .keep(monoid.wgsl(), || Ok::<_, Error>(Reduce::new(context, &monoid)))?,
            strips: workshop.constants("strips", &[probes * mapping.height, strips_across]),
            tables: (bands > 3).then(|| workshop.constants("tables", &tables(mapping, bands))),
            partials: workshop
                .storage("partials", total_bytes * u64::from(mapping.height * strips_across)),
            totals: workshop.storage("coefficients", total_bytes),
        })
    }

    pub fn record(&self, encoder: &mut CommandEncoder, batch: &Batch<'_>) -> Result<()> {
        let mut buffers = batch.buffers_and(&[&self.strips, &self.partials]);
        buffers.extend(&self.tables);
        let grid = [batch.tile_count(), self.layers, self.strips_across];
        self.workshop.dispatch(encoder, &self.kernel, &buffers, grid)
    }

    pub fn record_reduction(&self, encoder: &mut CommandEncoder) -> Result<()> {
        let count =
            Count::in_each_of(self.layers * self.probes, self.mapping.height * self.strips_across);
        Ok(self.reduce.record(encoder, self.partials.slice(..), self.totals.slice(..), count)?)
    }

    pub fn total_count(&self) -> usize {
        (self.layers * self.probes) as usize
    }

    /// Those of each probe.
    pub fn coefficients(&self, totals: &[NineColours]) -> Vec<Vec<DVec3>> {
        let is_about_pole =
            self.mapping.projection == Projection::Panorama && self.tables.is_some();
        let of_probe = |probe: usize| {
            let colours = totals[probe..].iter().step_by(self.probes as usize).flatten();
            let colours =
                colours.take(self.bands * self.bands).map(|&rgb| Vec3::from(rgb).as_dvec3());
            let colours = Vec::from_iter(colours);
            if is_about_pole { PanoramaWeights::to_world(&colours) } else { colours }
        };
        (0..self.probes as usize).map(of_probe).collect()
    }
}

pub(crate) fn shader(traits: DeviceTraits, projection: Projection, bands: usize) -> Shader {
    const BUFFERS: &[Access] = &[Uniform, Read, Read, Uniform, ReadWrite, Read];
    let more_bands = bands > 3;
    let is_separable = projection == Projection::Panorama && !more_bands;
    let method = if is_separable { Method::Panoramas } else { Method::TexelByTexel };
    let source = Wgsl::file("kernels/project/from_bands")
        .set("TEXEL_GROUP", 0u32)
        .set("ROWS_AT_ONCE", if traits.is_brief { 1u32 } else { 4 });
    let wgsl = super::kernel(traits, "kernels/project/project", source, &[method])
        .set("PROJECTION", projection)
        .set("MORE_BANDS", more_bands)
        .set("BANDS", bands.max(3) as u32);
    Shader::new("shbake project bands", wgsl, &BUFFERS[..5 + usize::from(more_bands)])
}

/// What `shaders/kernels/project/more_bands.wgsl` says that `tables` holds.
fn tables(mapping: &Mapping, bands: usize) -> Vec<f32> {
    if mapping.projection != Projection::Panorama {
        return basis::RECURRENCE
            .iter()
            .flatten()
            .flat_map(|&(a, b)| [a as f32, b as f32])
            .collect();
    }
    let weights = PanoramaWeights::new(mapping.width, mapping.height, bands);
    let cosines =
        Vec::from_iter((0..bands).flat_map(|l| (0..=l).map(move |m| basis::index(l, m as isize))));
    let mut tables = weights.columns(mapping.width as usize);
    tables.par_extend((0..mapping.height).into_par_iter().flat_map_iter(|y| {
        let row = weights.row(y);
        cosines.iter().map(move |&coefficient| row[coefficient] as f32)
    }));
    tables
}
