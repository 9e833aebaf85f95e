//! The split-sum table on the GPU.

use super::brdf_points;
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::{Access, Shader};

/// A laptop's GPU takes about a tenth of a second over so many rows of the largest table.
pub(super) const ROWS: u32 = 128;

/// Fills some rows of `table` with each texel's directional albedo, and its part under Schlick's (1 − v·h)⁵.
pub(super) fn record(
    workshop: &Workshop,
    encoder: &mut wgpu::CommandEncoder,
    table: &wgpu::Buffer,
    size: u32,
    first_row: u32,
) -> Result<()> {
    let points = workshop.constants("quadrature", &brdf_points());
    let part = workshop.constants("part", &[[size, first_row, 0, 0]]);
    let groups = [size.div_ceil(64), size.min(ROWS)];
    workshop.dispatch(encoder, &workshop.kernel(shader()), &[&points, table, &part], groups)
}

pub(crate) fn shader() -> Shader {
    let wgsl = Wgsl::file("kernels/brdf/table");
    Shader::new("shbake brdf", wgsl, &[Access::Read, Access::ReadWrite, Access::Uniform])
}
