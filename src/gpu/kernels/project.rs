//! Projection of a map to spherical harmonics: one fused kernel, then the ping-pong reduction.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::Result;
use crate::gpu::Job;
use crate::gpu::batch::{self, Batch, patches_wgsl, texels_wgsl};
use crate::gpu::primitives::{Access, Kernel, Monoid, Shader};
use crate::sh::basis;
use crate::sphere::{Mapping, PanoramaWeights, Projection};
use crate::texels::{SampleFormat, Texels};

type Sh9 = [[f32; 3]; 9];

const SH9_BYTES: u64 = size_of::<Sh9>() as u64;

/// The `bands²` coefficients of clean texels, in the map's own primaries.
pub(crate) fn project(
    job: &Job<'_>,
    texels: &dyn Texels,
    mapping: &Mapping,
    bands: usize,
) -> Result<Vec<DVec3>> {
    let projector = Projector::new(job, texels.format(), mapping, bands);
    batch::stream(job, texels, mapping, "project", |encoder, batch| {
        projector.record(encoder, batch)
    })?;
    job.submit("reduce", |encoder| projector.record_reduction(encoder))?;
    projector.read()
}

/// The buffers of one projection. Record every batch, then the reduction, then read.
pub(crate) struct Projector<'a> {
    job: &'a Job<'a>,
    mapping: Mapping,
    bands: usize,
    /// One for every nine coefficients.
    layers: u32,
    kernel: Arc<Kernel>,
    tables: wgpu::Buffer,
    partials: wgpu::Buffer,
    totals: wgpu::Buffer,
}

impl<'a> Projector<'a> {
    pub fn new(job: &'a Job<'a>, format: SampleFormat, mapping: &Mapping, bands: usize) -> Self {
        let computed = bands.max(3);
        let layers = (computed * computed).div_ceil(9) as u32;
        let operations = job.context.workgroup_operations(&Monoid::sum::<Sh9>());
        Self {
            job,
            mapping: *mapping,
            bands,
            layers,
            kernel: job.kernel(shader(&operations, format, mapping.projection, computed)),
            tables: job.constants("projection tables", &tables(mapping, computed)),
            partials: job.storage("partials", u64::from(layers) * layer_bytes(mapping)),
            totals: job.storage("coefficients", u64::from(layers) * SH9_BYTES),
        }
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, batch: &Batch) -> Result<()> {
        let buffers = batch.buffers_and(&[&self.partials, &self.tables]);
        self.job.dispatch(encoder, &self.kernel, &buffers, [batch.tile_count(), self.layers])
    }

    pub fn record_reduction(&self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        for layer in 0..u64::from(self.layers) {
            let partials = self.partials.slice(layer * layer_bytes(&self.mapping)..);
            self.job.sum_sh9.record(
                encoder,
                partials,
                self.totals.slice(layer * SH9_BYTES..),
                self.mapping.height,
            )?;
        }
        Ok(())
    }

    pub fn read(&self) -> Result<Vec<DVec3>> {
        let totals = self.job.read::<[f32; 3]>(&self.totals, self.bands * self.bands)?;
        let totals: Vec<_> = totals.into_iter().map(|rgb| Vec3::from(rgb).as_dvec3()).collect();
        Ok(match self.mapping.projection {
            Projection::Panorama => PanoramaWeights::to_world(&totals),
            _ => totals,
        })
    }
}

/// 64 partials are a multiple of every offset alignment.
fn layer_bytes(mapping: &Mapping) -> u64 {
    u64::from(mapping.height.next_multiple_of(64)) * SH9_BYTES
}

pub(super) fn shader(
    operations: &str,
    format: SampleFormat,
    projection: Projection,
    bands: usize,
) -> Shader {
    use Access::{Read, ReadWrite, Uniform};
    let patches = patches_wgsl(projection);
    let terms = match (&patches, bands) {
        (None, 3) => wgsl!("kernels/terms_panorama"),
        (None, _) => {
            concat!(wgsl!("kernels/terms_panorama_bands"), wgsl!("kernels/terms_by_column"))
        }
        (Some(_), 3) => {
            concat!(wgsl!("kernels/terms_directions"), wgsl!("kernels/terms_by_column"))
        }
        (Some(_), _) => {
            concat!(wgsl!("kernels/terms_directions_bands"), wgsl!("kernels/terms_by_column"))
        }
    };
    let source = [
        operations,
        &texels_wgsl(format),
        &patches.unwrap_or_default(),
        &format!("const BANDS = {bands}u;\n"),
        wgsl!("common/harmonic"),
        terms,
        wgsl!("kernels/project"),
    ];
    Shader {
        label: "shbake project",
        source: source.concat(),
        buffers: &[Uniform, Read, Read, ReadWrite, Read],
        built_in: true,
    }
}

/// What each `terms_*.wgsl` file says that `tables` holds.
fn tables(mapping: &Mapping, bands: usize) -> Vec<f32> {
    if mapping.projection != Projection::Panorama {
        return basis::RECURRENCE
            .iter()
            .flatten()
            .flat_map(|&(a, b)| [a as f32, b as f32, 0.0, 0.0])
            .collect();
    }
    let weights = PanoramaWeights::new(mapping.width, mapping.height, bands);
    let cosines: Vec<_> =
        (0..bands).flat_map(|l| (0..=l).map(move |m| basis::index(l, m as isize))).collect();
    let row_length = cosines.len().next_multiple_of(4);
    let mut tables = weights.columns(mapping.width.next_multiple_of(4) as usize);
    let rows_start = tables.len();
    tables.resize(rows_start + mapping.height as usize * row_length, 0.0);
    tables[rows_start..].par_chunks_exact_mut(row_length).enumerate().for_each(|(y, entries)| {
        let row = weights.row(y as u32);
        for (entry, &coefficient) in entries.iter_mut().zip(&cosines) {
            *entry = row[coefficient] as f32;
        }
    });
    tables
}
