//! The distributions on the GPU: a row scan of floats for the sums, then one of integers.

use wgpu::{Buffer, CommandEncoder};

use super::WHOLE_SHARE;
use crate::Result;
use crate::gpu::Workshop;
use crate::gpu::assembler::Wgsl;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{FusedRowScan, Monoid, Rectangle, Shader};
use crate::sampling::CDF_STEPS;

/// Their scanned shares fit a binding at wgpu's default limit.
pub(super) const CELLS_AT_ONCE: usize = 1 << 23;

pub(super) struct Distributor<'a> {
    workshop: &'a Workshop,
    rows: Rectangle,
    values: Buffer,
    pub sums: Buffer,
    pub cumulative: Buffer,
}

impl<'a> Distributor<'a> {
    pub fn new(workshop: &'a Workshop, values: &[f32], width: u32) -> Self {
        let height = values.len() as u32 / width;
        Self {
            workshop,
            rows: Rectangle { offset: 0, pitch: width, width, height },
            values: workshop.constants("values", values),
            sums: workshop.storage("row sums", 4 * u64::from(height)),
            cumulative: workshop.storage("distributions", size_of_val(values) as u64),
        }
    }

    pub fn record(&self, encoder: &mut CommandEncoder) -> Result<()> {
        let (workshop, Rectangle { width, height, .. }) = (self.workshop, self.rows);
        let rows = workshop.constants("rows", &[self.rows]);
        let so_far = workshop.storage("shares", 2 * self.values.size());
        let uses = [
            (&[Read, ReadWrite][..], &[&self.values, &self.sums][..]),
            (&[Read, Read, ReadWrite], &[&self.values, &self.sums, &so_far]),
        ];
        for ((monoid, fusion), (accesses, buffers)) in row_scans().into_iter().zip(uses) {
            let scan = workshop.fused(fusion, accesses, |context, fusion| {
                FusedRowScan::new(context, &monoid, fusion)
            })?;
            scan.primitive.record(
                encoder,
                &scan.bind(workshop, buffers),
                rows.slice(..),
                1,
                width * height,
            )?;
        }
        let buffers = [&workshop.constants("width", &[width]), &so_far, &self.cumulative];
        workshop.dispatch(
            encoder,
            &workshop.kernel(steps_shader()),
            &buffers,
            [width.div_ceil(64), height],
        )
    }
}

pub(crate) fn row_scans() -> [(Monoid, Wgsl); 2] {
    let shares = Wgsl::file("kernels/distributions/shares").set("WHOLE_SHARE", WHOLE_SHARE);
    [
        (Monoid::sum::<f32>(), Wgsl::file("kernels/distributions/sums")),
        (Monoid::sum::<[u32; 2]>(), shares),
    ]
}

pub(crate) fn steps_shader() -> Shader {
    let wgsl = Wgsl::file("kernels/distributions/steps").set("CDF_STEPS", CDF_STEPS);
    Shader::new("shbake distributions", wgsl, &[Uniform, Read, ReadWrite])
}
