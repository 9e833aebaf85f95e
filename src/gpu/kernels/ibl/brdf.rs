//! The split-sum table: n·v grows to the right, and roughness downwards.

use crate::Result;
use crate::convolution::{BRDF_SIZE, brdf_points};
use crate::gpu::Job;
use crate::gpu::primitives::{Access, Shader};

/// For each texel, the directional albedo and its part under Schlick's (1 − v·h)⁵.
pub(crate) fn brdf(job: &Job<'_>) -> Result<Vec<[f32; 2]>> {
    let kernel = job.kernel(shader());
    let texels = BRDF_SIZE * BRDF_SIZE;
    let points = job.constants("quadrature", &brdf_points());
    let table = job.storage("brdf", 8 * u64::from(texels));
    job.submit("brdf", |encoder| {
        job.dispatch(encoder, &kernel, &[&points, &table], [BRDF_SIZE / 64, BRDF_SIZE])
    })?;
    job.read(&table, texels as usize)
}

pub(super) fn shader() -> Shader {
    Shader {
        label: "shbake brdf",
        source: format!("const BRDF_SIZE = {BRDF_SIZE}u;\n{}", wgsl!("kernels/brdf")),
        buffers: &[Access::Read, Access::ReadWrite],
        built_in: true,
    }
}
