//! A [`Meter`] as `shaders/common/meter.wgsl` reads it, for the kernels that find lights.

use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::sphere::Mapping;
use crate::texels::Meter;

pub(super) fn buffer(workshop: &Workshop, meter: &Meter) -> wgpu::Buffer {
    let Meter { mapping, luminance, weight_per_steradian, columns: [cos, sin], rows, .. } = meter;
    let header = [*weight_per_steradian, f32::from_bits(mapping.width), mapping.texel_area as f32];
    let columns = cos.iter().zip(sin).flat_map(|(&cos, &sin)| [cos, sin]);
    // The tables need one entry even where they are not read.
    let tables = Vec::from_iter(columns.chain(rows.iter().flatten().copied()).chain([0.0; 2]));
    workshop.constants("meter", &[&luminance[..], &header, &tables].concat())
}

/// Sets what a shader needs that imports the meter or a batch's texels, which are then in `group`.
pub(super) fn reading(wgsl: Wgsl, mapping: &Mapping, group: u32) -> Wgsl {
    wgsl.set("PROJECTION", mapping.projection)
        .set("IS_DISC", mapping.is_disc())
        .set("TEXEL_GROUP", group)
}
