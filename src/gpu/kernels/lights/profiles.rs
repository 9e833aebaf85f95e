//! How the light of each rectangle of a median cut builds up along its axis: one row scan a level.

use crate::Result;
use crate::gpu::Job;
use crate::gpu::kernels::fused::Fused;
use crate::gpu::primitives::Access::{Read, ReadWrite};
use crate::gpu::primitives::{FusedRowScan, Monoid, Rectangle, Shader};
use crate::measure::{CellRect, Cut, Profiler};

/// `shares` has `pitch` columns, and is above zero in every lit cell.
pub(crate) fn profiler<'a>(job: &'a Job<'a>, shares: &[u32], pitch: u32) -> Result<Profiler<'a>> {
    let fused = Shader {
        label: "shbake profiles",
        source: wgsl!("kernels/profiles").into(),
        buffers: &[Read, Read, ReadWrite],
        built_in: true,
    };
    let scan = Fused::get(job, fused, |context, fusion| {
        FusedRowScan::new(context, &Monoid::sum::<[u32; 2]>(), fusion)
    })?;
    let (cells, shares) = (shares.len() as u32, job.constants("shares", shares));
    Ok(Box::new(move |cuts| {
        let (mut rectangles, mut walks, mut length) = (Vec::new(), Vec::new(), 0);
        for &Cut { cells: CellRect { corner: [x, y], size }, axis } in cuts {
            let (along, across, steps) = (axis, 1 - axis, [1, pitch]);
            rectangles.push(Rectangle {
                offset: y * pitch + x,
                pitch: steps[across],
                width: size[along],
                height: size[across],
            });
            walks.push([steps[along], length]);
            length += size[along];
        }
        let rectangles = job.constants("rectangles", &rectangles);
        let profiles = job.storage("profiles", 8 * u64::from(length));
        let resources = scan.bind(job, &[&shares, &job.constants("walks", &walks), &profiles]);
        job.submit("row scan", |encoder| {
            let count = cuts.len() as u32;
            Ok(scan.primitive.record(encoder, &resources, rectangles.slice(..), count, cells)?)
        })?;
        job.read(&profiles, length as usize)
    }))
}
