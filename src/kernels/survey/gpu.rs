//! The survey on the GPU: the extremes and the light by reduction, and the histogram by a scan.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{Buffer, CommandEncoder};

use super::{Bins, Survey};
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::{Batch, TILE_ROWS};
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{DeviceTraits, Kernel, Monoid, Reduce, Scan, Shader};
use crate::kernels::meter;
use crate::sphere::Mapping;
use crate::texels::Meter;
use crate::{Error, Result};

pub(crate) const EXTREMES: &str = "kernels/survey/extremes";
pub(crate) const WEIGHTS: &str = "kernels/survey/weights";

/// `Element` in `shaders/kernels/survey/extremes.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Extremes {
    pub not_least: u32,
    pub not_least_lit: u32,
    pub most: u32,
    pub not_brightest: u32,
    pub light: f32,
}

impl Extremes {
    pub fn with(self, cumulative: Vec<u64>) -> Survey {
        Survey {
            least: f32::from_bits(!self.not_least),
            least_lit: (!self.not_least_lit).checked_add(1).map(f32::from_bits),
            most: f32::from_bits(self.most),
            brightest: !self.not_brightest,
            light: self.light.into(),
            cumulative,
        }
    }
}

/// Record every batch and then the totals, and read the last two buffers.
pub(super) struct Surveyor<'a> {
    workshop: &'a Workshop,
    rows: u32,
    kernel: Arc<Kernel>,
    primitives: Arc<(Reduce, Scan, Monoid)>,
    meter: Buffer,
    bins: Buffer,
    partials: Buffer,
    pub extremes: Buffer,
    pub histogram: Buffer,
}

impl<'a> Surveyor<'a> {
    pub fn new(workshop: &'a Workshop, meter: &Meter, bins: Bins) -> Result<Self> {
        let context = &workshop.context;
        let primitives = workshop.keep(&Wgsl::file(EXTREMES), || {
            let extremes = Monoid::of(Wgsl::file(EXTREMES))?.commutative();
            let weights = Monoid::of(Wgsl::file(WEIGHTS))?;
            Ok::<_, Error>((
                Reduce::new(context, &extremes),
                Scan::new(context, &weights),
                extremes,
            ))
        })?;
        let (rows, size) = (meter.mapping.height, size_of::<Extremes>() as u64);
        Ok(Self {
            workshop,
            rows,
            kernel: workshop.kernel(shader(context.traits(), &primitives.2, &meter.mapping)),
            primitives,
            meter: meter::buffer(workshop, meter),
            bins: workshop.constants("bins", &[bins.first_key, bins.shift]),
            partials: workshop.storage("partials", u64::from(rows) * size),
            extremes: workshop.storage("extremes", size),
            histogram: workshop.storage("histogram", 8 * Bins::COUNT as u64),
        })
    }

    pub fn record(&self, encoder: &mut CommandEncoder, batch: &Batch<'_>) -> Result<()> {
        let buffers =
            batch.buffers_and(&[&self.meter, &self.bins, &self.partials, &self.histogram]);
        self.workshop.dispatch(encoder, &self.kernel, &buffers, [batch.tile_count(), TILE_ROWS])
    }

    pub fn record_totals(&self, encoder: &mut CommandEncoder) -> Result<()> {
        let ((reduce, scan, _), histogram) = (&*self.primitives, self.histogram.slice(..));
        reduce.record(encoder, self.partials.slice(..), self.extremes.slice(..), self.rows)?;
        Ok(scan.inclusive(encoder, histogram, histogram, Bins::COUNT as u32)?)
    }
}

pub(crate) fn shader(traits: DeviceTraits, extremes: &Monoid, mapping: &Mapping) -> Shader {
    let wgsl = meter::reading(traits.over(extremes, "kernels/survey/rows"), mapping, 0);
    Shader::new("shbake survey", wgsl, &[Uniform, Read, Read, Read, Uniform, ReadWrite, ReadWrite])
}
