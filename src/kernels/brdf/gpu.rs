//! The split-sum table on the GPU.

use super::{BRDF_SIZE, brdf_points};
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::{Access, Shader};

/// Fills `table` with each texel's directional albedo, and its part under Schlick's (1 − v·h)⁵.
pub(super) fn record(
    workshop: &Workshop,
    encoder: &mut wgpu::CommandEncoder,
    table: &wgpu::Buffer,
) -> Result<()> {
    let points = workshop.constants("quadrature", &brdf_points());
    workshop.dispatch(
        encoder,
        &workshop.kernel(shader()),
        &[&points, table],
        [BRDF_SIZE / 64, BRDF_SIZE],
    )
}

pub(crate) fn shader() -> Shader {
    let wgsl = Wgsl::file("kernels/brdf/table").set("BRDF_SIZE", BRDF_SIZE);
    Shader::new("shbake brdf", wgsl, &[Access::Read, Access::ReadWrite])
}
