//! A [`Meter`] as `shaders/common/meter.wgsl` reads it.

use bytemuck::{Pod, Zeroable};

use crate::gpu::Job;
use crate::gpu::batch::patches_wgsl;
use crate::measure::Meter;
use crate::sphere::Mapping;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    luminance: [f32; 3],
    weight_per_steradian: f32,
    width: u32,
    quads: u32,
    texel_area: f32,
    padding: u32,
}

pub(super) fn buffer(job: &Job<'_>, meter: &Meter) -> wgpu::Buffer {
    let Meter { mapping, luminance, weight_per_steradian, columns: [cos, sin], rows, .. } = meter;
    let header = Header {
        luminance: *luminance,
        weight_per_steradian: *weight_per_steradian,
        width: mapping.width,
        quads: mapping.width.div_ceil(4),
        texel_area: mapping.texel_area as f32,
        padding: 0,
    };
    // The tables need one entry even where they are not read.
    let header = &bytemuck::cast::<_, [f32; 8]>(header);
    job.constants("meter", &[&header[..], cos, sin, rows.as_flattened(), &[0.0; 4]].concat())
}

/// Declares the meter at a binding, and `quad_patches(quad, y)`.
pub(super) fn wgsl(mapping: &Mapping, group: u32, binding: u32) -> String {
    let (sphere, call) = match patches_wgsl(mapping.projection) {
        Some(sphere) => (sphere, "patches(columns_of(quad), y, meter.width, meter.texel_area)"),
        None => (wgsl!("common/sphere").to_owned(), "panorama_patches(quad, y)"),
    };
    format!(
        "{sphere}{}const IS_DISC = {};
@group({group}) @binding({binding}) var<storage, read> meter: Meter;
fn quad_patches(quad: u32, y: u32) -> Patches {{ return {call}; }}\n",
        wgsl!("common/meter"),
        mapping.is_disc(),
    )
}
