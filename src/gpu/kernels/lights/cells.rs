//! Sums a map into cells.

use std::sync::{Mutex, PoisonError};

use super::meter;
use crate::Result;
use crate::gpu::Job;
use crate::gpu::batch::{self, texels_wgsl};
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::Shader;
use crate::measure::{CellGrid, CellSums, Meter};
use crate::sphere::Mapping;
use crate::texels::{SampleFormat, Sink, Texels};

pub(crate) fn cells(
    job: &Job<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    grid: CellGrid,
) -> Result<Vec<CellSums>> {
    let mapping = &meter.mapping;
    let kernel = job.kernel(shader(texels.format(), mapping));
    let meter = meter::buffer(job, meter);
    let size = job.constants("grid", &[grid.side, grid.columns]);
    let columns = grid.columns as usize;
    let pending = Mutex::new(Vec::new());
    batch::stream(job, &InPieces { texels, grid }, mapping, "cells", |encoder, batch| {
        let bytes = batch.first_rows.len() * columns * size_of::<CellSums>();
        let sums = job.storage("cells", bytes as u64);
        let buffers = batch.buffers_and(&[&meter, &size, &sums]);
        job.dispatch(encoder, &kernel, &buffers, [grid.columns.div_ceil(64), batch.tile_count()])?;
        pending
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((batch.first_rows.clone(), sums));
        Ok(())
    })?;

    let mut batches = Vec::new();
    for (rows, sums) in pending.into_inner().unwrap_or_else(PoisonError::into_inner) {
        batches.push((job.read::<CellSums>(&sums, rows.len() * columns)?, rows));
    }
    let tiles =
        batches.iter().flat_map(|(sums, rows)| rows.iter().copied().zip(sums.chunks(columns)));
    let mut tiles: Vec<_> = tiles.collect();
    tiles.sort_unstable_by_key(|&(first_row, _)| first_row);
    Ok(grid.gather(tiles.into_iter()))
}

/// Texels whose bands, and so whose tiles, each lie in one row of cells.
struct InPieces<'a> {
    texels: &'a dyn Texels,
    grid: CellGrid,
}

impl Texels for InPieces<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.texels.stream(&|band| self.grid.pieces(band).try_for_each(sink))
    }
}

pub(super) fn shader(format: SampleFormat, mapping: &Mapping) -> Shader {
    Shader {
        label: "shbake cells",
        source: texels_wgsl(format) + &meter::wgsl(mapping, 0, 3) + wgsl!("kernels/cells"),
        buffers: &[Uniform, Read, Read, Read, Uniform, ReadWrite],
        built_in: true,
    }
}
