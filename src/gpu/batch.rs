//! A map's texels as kernels bind them: streamed a batch at a time, or kept on the device.

use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};

use super::job::Job;
use super::upload::{Packing, Tile, upload};
use crate::Result;
use crate::sphere::{Mapping, Projection};
use crate::texels::{SampleFormat, Texels};

/// `Map` in `shaders/common/texels.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Map {
    pub width: u32,
    pub height: u32,
    pub quads: u32,
    pub texel_area: f32,
}

/// Some tiles of a map, in no particular order. A kernel runs one workgroup for each.
pub(crate) struct Batch {
    map: wgpu::Buffer,
    tiles: wgpu::Buffer,
    samples: wgpu::Buffer,
    /// The first row of each tile.
    pub first_rows: Vec<u32>,
}

impl Batch {
    fn new(job: &Job<'_>, map: &wgpu::Buffer, samples: &wgpu::Buffer, tiles: &[Tile]) -> Self {
        Self {
            map: map.clone(),
            tiles: job.constants("tiles", tiles),
            samples: samples.clone(),
            first_rows: tiles.iter().map(|tile| tile.first_row).collect(),
        }
    }

    pub fn tile_count(&self) -> u32 {
        self.first_rows.len() as u32
    }

    /// The three buffers that [`texels_wgsl`] declares (uniform, read, read), then a kernel's own.
    pub fn buffers_and<'a>(&'a self, own: &[&'a wgpu::Buffer]) -> Vec<&'a wgpu::Buffer> {
        [&[&self.map, &self.tiles, &self.samples], own].concat()
    }
}

/// Bindings 0 to 2, and `load_quad`.
pub(crate) fn texels_wgsl(format: SampleFormat) -> String {
    let loader = match format {
        SampleFormat::Rgbe => include_str!("../../shaders/common/texels_rgbe.wgsl"),
        SampleFormat::Half => include_str!("../../shaders/common/texels_half.wgsl"),
        SampleFormat::Float | SampleFormat::FloatAlpha => {
            include_str!("../../shaders/common/texels_float.wgsl")
        }
    };
    [include_str!("../../shaders/common/texels.wgsl"), loader].concat()
}

/// `patches(columns, row, size, texel_area)`, for any projection but the separable panorama.
pub(crate) fn patches_wgsl(projection: Projection) -> Option<String> {
    let name = match projection {
        Projection::Panorama => return None,
        Projection::Cube => "cube",
        Projection::EdgeCube => "edge_cube",
        Projection::Angular => "angular",
        Projection::MirrorBall => "mirror_ball",
        Projection::Octahedral => "octahedral",
    };
    Some(format!(
        "{}\nfn patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {{
    return {name}_patches(columns, row, size, texel_area);\n}}\n",
        include_str!("../../shaders/common/sphere.wgsl"),
    ))
}

fn map_constants(job: &Job<'_>, mapping: &Mapping) -> wgpu::Buffer {
    let Mapping { width, height, texel_area, .. } = *mapping;
    job.constants(
        "map",
        &[Map { width, height, quads: width.div_ceil(4), texel_area: texel_area as f32 }],
    )
}

/// Decodes clean texels and submits what `record` records for each batch, as the step `step`.
/// The device holds one batch at a time.
pub(crate) fn stream(
    job: &Job<'_>,
    texels: &dyn Texels,
    mapping: &Mapping,
    step: &'static str,
    record: impl Fn(&mut wgpu::CommandEncoder, &Batch) -> Result<()> + Sync,
) -> Result<()> {
    let map = map_constants(job, mapping);
    let samples = Mutex::new(job.storage("texels", Packing::of(texels).stage_bytes()));
    upload(job, texels, &|upload| {
        let samples = samples.lock().unwrap_or_else(PoisonError::into_inner);
        let batch = Batch::new(job, &map, &samples, upload.tiles);
        let copied = job.submit("upload", |encoder| {
            encoder.copy_buffer_to_buffer(upload.buffer, 0, &samples, 0, upload.bytes);
            Ok(())
        })?;
        job.submit(step, |encoder| record(encoder, &batch))?;
        Ok(copied)
    })
}

/// The device memory that [`keep`] takes.
pub(crate) fn kept_bytes(texels: &dyn Texels) -> u64 {
    Packing::of(texels).total_bytes()
}

/// Decodes clean texels into batches that stay on the device, each as large as a binding can be.
pub(crate) fn keep(job: &Job<'_>, texels: &dyn Texels, mapping: &Mapping) -> Result<Vec<Batch>> {
    struct Shelf {
        samples: wgpu::Buffer,
        used: u64,
        tiles: Vec<Tile>,
    }

    let packing = Packing::of(texels);
    let limits = job.device.limits();
    let largest =
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) / 16 * 16;
    let shelves = Mutex::new(Vec::<Shelf>::new());
    upload(job, texels, &|upload| {
        let mut shelves = shelves.lock().unwrap_or_else(PoisonError::into_inner);
        let fits = |shelf: &Shelf| {
            shelf.used + upload.bytes <= shelf.samples.size()
                && shelf.tiles.len() + upload.tiles.len() <= usize::from(u16::MAX)
        };
        if !shelves.last().is_some_and(fits) {
            let left = kept_bytes(texels) - shelves.iter().map(|shelf| shelf.used).sum::<u64>();
            shelves.push(Shelf {
                samples: job.storage("texels", left.min(largest)),
                used: 0,
                tiles: Vec::new(),
            });
        }
        let shelf = shelves.last_mut().expect("one was just added");
        let (start, base) = (shelf.used, (shelf.used / packing.quad_bytes()) as u32);
        shelf
            .tiles
            .extend(upload.tiles.iter().map(|tile| Tile { offset: base + tile.offset, ..*tile }));
        shelf.used += upload.bytes;
        job.submit("upload", |encoder| {
            encoder.copy_buffer_to_buffer(upload.buffer, 0, &shelf.samples, start, upload.bytes);
            Ok(())
        })
    })?;
    let map = map_constants(job, mapping);
    let shelves = shelves.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(shelves.iter().map(|shelf| Batch::new(job, &map, &shelf.samples, &shelf.tiles)).collect())
}
