//! Compacts the texels of some luminances, sorts them with their count still on the GPU, and scans
//! their weight and light.

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::meter;
use crate::Result;
use crate::gpu::Job;
use crate::gpu::batch::{self, texels_wgsl};
use crate::gpu::kernels::fused::Fused;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{
    Count, FusedCompact, FusedScan, KeyType, Monoid, PrimitiveError, Shader, Sort, SortOptions,
};
use crate::gpu::upload::TILE_ROWS;
use crate::measure::{MOST_SELECTED, Meter, Ranked};
use crate::sphere::Mapping;
use crate::texels::{SampleFormat, Texels};

/// Enough for four percentiles and the sun.
const MOST_KEY_RANGES: usize = 5;

/// `Element` in `shaders/kernels/select_monoid.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Element {
    weight: u64,
    light: f32,
    padding: u32,
}

struct Selection {
    meter: wgpu::Buffer,
    capacity: u32,
    /// May pass the capacity.
    count: wgpu::Buffer,
    keys: wgpu::Buffer,
    positions: wgpu::Buffer,
}

/// The texels whose key is in one of the inclusive `ranges`, or `None` where they are too many.
pub(crate) fn select(
    job: &Job<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    ranges: &[[u32; 2]],
) -> Result<Option<Vec<Ranked>>> {
    let capacity = meter.mapping.texel_count().min(MOST_SELECTED.into());
    let count_usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
    let selection = Selection {
        meter: meter::buffer(job, meter),
        capacity: capacity as u32,
        count: job.buffer("selected", 4, count_usage),
        keys: job.storage("keys", 4 * capacity),
        positions: job.storage("positions", 4 * capacity),
    };
    compact(job, texels, meter, ranges, &selection)?;
    let so_far = sort_and_scan(job, meter, &selection)?;

    let count = job.read::<u32>(&selection.count, 1)?[0] as usize;
    if count > capacity as usize {
        return Ok(None);
    }
    let texels =
        job.read(&selection.keys, count)?.into_iter().zip(job.read(&selection.positions, count)?);
    let ranked = texels.zip(job.read::<Element>(&so_far, count)?).map(|((key, position), sum)| {
        Ranked { key, position, weight_so_far: sum.weight, light_so_far: sum.light }
    });
    Ok(Some(ranked.collect()))
}

fn compact(
    job: &Job<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    ranges: &[[u32; 2]],
    selection: &Selection,
) -> Result<()> {
    let mapping = &meter.mapping;
    let fused = compact_shader(texels.format(), mapping);
    let compact = Fused::get(job, fused, FusedCompact::new)?;
    let add_count = job.kernel(count_shader());

    let mut padded = [[1, 0, 0, 0]; MOST_KEY_RANGES];
    for (entry, range) in padded.iter_mut().zip(ranges) {
        entry[..2].copy_from_slice(range);
    }
    let (ranges, kept) = (job.constants("key ranges", &padded), job.storage("kept", 4));
    let Selection { meter, count, keys, positions, .. } = selection;
    batch::stream(job, texels, mapping, "compact", |encoder, batch| {
        let resources =
            compact.bind(job, &batch.buffers_and(&[meter, &ranges, count, keys, positions]));
        let indices = batch.tile_count() * TILE_ROWS * mapping.width;
        compact.primitive.record(encoder, &resources, kept.slice(..), indices)?;
        job.dispatch(encoder, &add_count, &[&kept, count], [1, 1])
    })
}

fn sort_and_scan(job: &Job<'_>, meter: &Meter, selection: &Selection) -> Result<wgpu::Buffer> {
    let sort = |name, descending| {
        let options = SortOptions::new(KeyType::U32).descending(descending);
        job.keep(name, || Sort::new(&job.context, options))
    };
    let (ascending, descending) = (sort("ascending", false)?, sort("descending", true)?);
    let fused = scan_shader(&meter.mapping);
    let scan =
        Fused::get(job, fused, |context, fusion| FusedScan::new(context, &scan_monoid()?, fusion))?;

    let Selection { meter, capacity, count, keys, positions } = selection;
    let count = Count::indirect(count.slice(..), *capacity);
    let so_far = job.storage("light so far", u64::from(*capacity) * size_of::<Element>() as u64);
    job.submit("sort", |encoder| {
        // Batches arrive in any order. Sorting by position first makes the result repeatable.
        ascending.pairs(encoder, positions.slice(..), keys.slice(..), count)?;
        Ok(descending.pairs(encoder, keys.slice(..), positions.slice(..), count)?)
    })?;
    job.submit("scan", |encoder| {
        let resources = scan.bind(job, &[meter, keys, positions, &so_far]);
        Ok(scan.primitive.record(encoder, &resources, count)?)
    })?;
    Ok(so_far)
}

pub(super) fn compact_shader(format: SampleFormat, mapping: &Mapping) -> Shader {
    Shader {
        label: "shbake select",
        source: format!(
            "{}{}const MOST_KEY_RANGES = {MOST_KEY_RANGES}u;\n{}",
            texels_wgsl(format).replace("@group(0)", "@group(1)"),
            meter::wgsl(mapping, 1, 3),
            wgsl!("kernels/select_compact"),
        ),
        buffers: &[Uniform, Read, Read, Read, Uniform, Uniform, ReadWrite, ReadWrite],
        built_in: true,
    }
}

pub(super) fn count_shader() -> Shader {
    Shader {
        label: "shbake count",
        source: wgsl!("kernels/select_count").into(),
        buffers: &[Read, ReadWrite],
        built_in: true,
    }
}

pub(super) fn scan_shader(mapping: &Mapping) -> Shader {
    Shader {
        label: "shbake light so far",
        source: meter::wgsl(mapping, 1, 0) + wgsl!("kernels/select_scan"),
        buffers: &[Read, Read, Read, ReadWrite],
        built_in: true,
    }
}

pub(super) fn scan_monoid() -> Result<Monoid, PrimitiveError> {
    let source = concat!(wgsl!("common/weight_sum"), wgsl!("kernels/select_monoid"));
    Ok(Monoid::from_wgsl(source)?.built_in())
}
