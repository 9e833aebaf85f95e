//! The range of a map's luminance and its total light by reduction, and its histogram by a scan.

use bytemuck::{Pod, Zeroable};

use super::meter;
use crate::Result;
use crate::gpu::Job;
use crate::gpu::batch::{self, texels_wgsl};
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Monoid, PrimitiveError, Reduce, Scan, Shader};
use crate::measure::{Bins, Meter, Survey};
use crate::sphere::Mapping;
use crate::texels::{SampleFormat, Texels};

/// `Element` in `shaders/kernels/survey_monoid.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Element {
    pub not_least: u32,
    pub not_least_lit: u32,
    pub most: u32,
    pub not_brightest: u32,
    pub light: f32,
}

const WEIGHT_MONOID: &str = concat!(
    wgsl!("common/weight_sum"),
    "alias Element = vec2<u32>;
fn identity() -> Element { return Element(); }
fn combine(a: Element, b: Element) -> Element { return add_weights(a, b); }"
);

pub(crate) fn survey(
    job: &Job<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    bins: Bins,
) -> Result<Survey> {
    let primitives = job.keep("survey", || {
        let extremes = extremes()?;
        let weights = Monoid::from_wgsl(WEIGHT_MONOID)?.built_in();
        let context = &job.context;
        Ok::<_, PrimitiveError>((
            Reduce::new(context, &extremes),
            Scan::new(context, &weights),
            extremes,
        ))
    })?;
    let (reduce, scan, extremes) = &*primitives;
    let mapping = &meter.mapping;
    let operations = job.context.workgroup_operations(extremes);
    let kernel = job.kernel(shader(&operations, texels.format(), mapping));

    let element_bytes = size_of::<Element>() as u64;
    let meter = meter::buffer(job, meter);
    let bins = job.constants("bins", &[bins.first_key, bins.shift]);
    let partials = job.storage("partials", u64::from(mapping.height) * element_bytes);
    let histogram = job.storage("histogram", 8 * Bins::COUNT as u64);
    let total = job.storage("extremes", element_bytes);
    batch::stream(job, texels, mapping, "histogram", |encoder, batch| {
        let buffers = batch.buffers_and(&[&meter, &bins, &partials, &histogram]);
        job.dispatch(encoder, &kernel, &buffers, [batch.tile_count(), 1])
    })?;
    job.submit("histogram", |encoder| {
        reduce.record(encoder, partials.slice(..), total.slice(..), mapping.height)?;
        Ok(scan.inclusive(encoder, histogram.slice(..), histogram.slice(..), Bins::COUNT as u32)?)
    })?;
    let total = job.read::<Element>(&total, 1)?[0];
    Ok(Survey {
        least: f32::from_bits(!total.not_least),
        least_lit: (!total.not_least_lit).checked_add(1).map(f32::from_bits),
        most: f32::from_bits(total.most),
        brightest: !total.not_brightest,
        light: total.light.into(),
        cumulative: job.read(&histogram, Bins::COUNT)?,
    })
}

pub(super) fn extremes() -> Result<Monoid, PrimitiveError> {
    Ok(Monoid::from_wgsl(wgsl!("kernels/survey_monoid"))?.commutative().built_in())
}

pub(super) fn shader(operations: &str, format: SampleFormat, mapping: &Mapping) -> Shader {
    Shader {
        label: "shbake survey",
        source: [
            operations,
            &texels_wgsl(format),
            &meter::wgsl(mapping, 0, 3),
            wgsl!("kernels/survey"),
        ]
        .concat(),
        buffers: &[Uniform, Read, Read, Read, Uniform, ReadWrite, ReadWrite],
        built_in: true,
    }
}
