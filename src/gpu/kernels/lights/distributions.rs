//! Cumulative distributions along rows: a row scan of floats for the sums, then one of integers.

use crate::Result;
use crate::gpu::Job;
use crate::gpu::kernels::fused::Fused;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{Access, FusedRowScan, Monoid, Rectangle, Shader};
use crate::measure::{CDF_STEPS, RowDistributions, WHOLE_SHARE};

/// Their scanned shares fit a binding at wgpu's default limit.
const CELLS_AT_ONCE: usize = 1 << 23;

/// A row of zeros counts as a row of ones.
pub(crate) fn distributions(job: &Job<'_>, values: &[f32], width: u32) -> Result<RowDistributions> {
    let row_scan = |shader, monoid: Monoid| {
        Fused::get(job, shader, |context, fusion| FusedRowScan::new(context, &monoid, fusion))
    };
    let sum =
        row_scan(shader(wgsl!("kernels/cdf_sums"), &[Read, ReadWrite]), Monoid::sum::<f32>())?;
    let share = shader(wgsl!("kernels/cdf_shares"), &[Read, Read, ReadWrite]);
    let share = row_scan(share, Monoid::sum::<[u32; 2]>())?;
    let step = job.kernel(shader(wgsl!("kernels/cdf_steps"), &[Uniform, Read, ReadWrite]));

    let mut found = RowDistributions { cumulative: Vec::new(), sums: Vec::new() };
    for values in values.chunks(CELLS_AT_ONCE / width as usize * width as usize) {
        let cells = values.len() as u32;
        let height = cells / width;
        let rows = job.constants("rows", &[Rectangle { offset: 0, pitch: width, width, height }]);
        let values = job.constants("values", values);
        let sums = job.storage("row sums", 4 * u64::from(height));
        let so_far = job.storage("shares", 8 * u64::from(cells));
        let cumulative = job.storage("distributions", 4 * u64::from(cells));
        job.submit("row scan", |encoder| {
            for (scan, buffers) in
                [(&sum, &[&values, &sums][..]), (&share, &[&values, &sums, &so_far])]
            {
                scan.primitive.record(
                    encoder,
                    &scan.bind(job, buffers),
                    rows.slice(..),
                    1,
                    cells,
                )?;
            }
            let buffers = [&job.constants("width", &[width]), &so_far, &cumulative];
            job.dispatch(encoder, &step, &buffers, [width.div_ceil(64), height])
        })?;
        found.cumulative.extend(job.read::<f32>(&cumulative, cells as usize)?);
        found.sums.extend(job.read::<f32>(&sums, height as usize)?);
    }
    Ok(found)
}

pub(super) fn shader(kernel: &str, buffers: &'static [Access]) -> Shader {
    let constants =
        format!("const WHOLE_SHARE = {WHOLE_SHARE:?}f;\nconst CDF_STEPS = {CDF_STEPS}u;\n");
    Shader { label: "shbake distributions", source: constants + kernel, buffers, built_in: true }
}
