//! The sums of cells on the GPU, by one row scan for each batch.

use std::sync::{Arc, Mutex};

use wgpu::{Buffer, CommandEncoder};

use super::{CellGrid, CellSums};
use crate::Result;
use crate::gpu::assembler::Wgsl;
use crate::gpu::batch::Batch;
use crate::gpu::primitives::Access::{Read, ReadWrite, Uniform};
use crate::gpu::primitives::{FusedRowScan, Monoid, Rectangle};
use crate::gpu::{Fused, Workshop};
use crate::kernels::meter;
use crate::locks::{into_inner, lock};
use crate::sphere::Mapping;
use crate::texels::{Meter, SampleFormat, Sink, Texels};

/// The first row of each tile, and each batch's buffer with the number of its sums.
type TileSums = (Vec<u32>, Vec<(Buffer, usize)>);

/// Record every batch of texels that are [`InPieces`], and read the sums.
pub(super) struct CellSummer<'a> {
    workshop: &'a Workshop,
    grid: CellGrid,
    padded_columns: u32,
    scan: Arc<Fused<FusedRowScan>>,
    meter: Buffer,
    columns: Buffer,
    sums: Mutex<TileSums>,
}

impl<'a> CellSummer<'a> {
    pub fn new(workshop: &'a Workshop, meter: &Meter, grid: CellGrid) -> Result<Self> {
        let buffers = [Uniform, Read, Read, Read, Uniform, ReadWrite];
        let scan = workshop.fused(fusion(&meter.mapping), &buffers, |context, fusion| {
            FusedRowScan::new(context, &Monoid::sum::<CellSums>(), fusion)
        })?;
        // Tiles arrive in any order. Each takes whole periods, so its floats are always added alike.
        let padded_columns =
            (grid.columns * grid.side).next_multiple_of(scan.primitive.period()) / grid.side;
        let columns = workshop.constants("columns", &[grid.columns, padded_columns]);
        let meter = meter::buffer(workshop, meter);
        Ok(Self { workshop, grid, padded_columns, scan, meter, columns, sums: Mutex::default() })
    }

    pub fn record(&self, encoder: &mut CommandEncoder, batch: &Batch<'_>) -> Result<()> {
        let count = batch.tiles.len() * self.grid.columns as usize;
        let sums = self.workshop.storage("cells", (count * size_of::<CellSums>()) as u64);
        let (width, height) = (self.grid.side, batch.tile_count() * self.padded_columns);
        let rows = self
            .workshop
            .constants("rows", &[Rectangle { offset: 0, pitch: width, width, height }]);
        let resources =
            self.scan.bind(self.workshop, &batch.buffers_and(&[&self.meter, &self.columns, &sums]));
        self.scan.primitive.record(encoder, &resources, rows.slice(..), 1, width * height)?;
        let (first_rows, buffers) = &mut *lock(&self.sums);
        first_rows.extend(batch.tiles.iter().map(|tile| tile.first_row));
        buffers.push((sums, count));
        Ok(())
    }

    pub fn into_sums(self) -> TileSums {
        into_inner(self.sums)
    }
}

/// Texels whose bands, and so whose tiles, each lie in one row of cells.
pub(super) struct InPieces<'a> {
    pub texels: &'a dyn Texels,
    pub grid: CellGrid,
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

pub(crate) fn fusion(mapping: &Mapping) -> Wgsl {
    meter::reading(Wgsl::file("kernels/cells/sums"), mapping, 1)
}
