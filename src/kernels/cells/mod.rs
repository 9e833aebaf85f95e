//! A map summed into square cells, which is what the median cut divides.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use std::ops::Range;

pub(crate) use self::cpu::texels_of_cells;
use super::Processor;
use crate::Result;
use crate::sphere::Mapping;
use crate::texels::{Band, Meter, Texels};

/// 128 cells for each of the most lights that can be asked for.
const MOST_CELLS: u64 = 1 << 19;

/// ∫ RGB dω, then ∫ luminance × direction dω.
pub(crate) type CellSums = [f32; 6];

/// Cells of `side`² texels. They start anew on each face of a cube, so a last one may be smaller.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellGrid {
    /// A power of two.
    pub side: u32,
    pub columns: u32,
    pub faces: u32,
    pub rows_in_face: u32,
    /// In texels.
    pub face_height: u32,
}

impl CellGrid {
    pub fn over(mapping: &Mapping) -> Self {
        let face_height = mapping.face_height();
        let faces = mapping.height / face_height;
        let mut side = 1;
        while mapping.texel_count() > MOST_CELLS * u64::from(side * side) {
            side *= 2;
        }
        let (columns, rows_in_face) = (mapping.width.div_ceil(side), face_height.div_ceil(side));
        Self { side, columns, faces, rows_in_face, face_height }
    }

    pub fn row_of(&self, y: u32) -> u32 {
        y / self.face_height * self.rows_in_face + y % self.face_height / self.side
    }

    pub fn texel_rows(&self, row: u32) -> Range<u32> {
        let top = row / self.rows_in_face * self.face_height;
        let first = top + row % self.rows_in_face * self.side;
        first..(first + self.side).min(top + self.face_height)
    }

    /// A band in pieces that each lie in one row of cells.
    pub fn pieces<'a>(self, band: Band<'a>) -> impl Iterator<Item = Band<'a>> {
        let rows = band.row_range();
        (self.row_of(rows.start)..=self.row_of(rows.end - 1)).map(move |row| {
            let within = self.texel_rows(row);
            band.crop(0..band.width, within.start.max(rows.start)..within.end.min(rows.end))
        })
    }

    /// Adds up the sums of pieces, each given with its first row of texels, in the order given.
    pub fn gather<'a>(&self, pieces: impl Iterator<Item = (u32, &'a [CellSums])>) -> Vec<CellSums> {
        let mut cells = vec![[0.0; 6]; (self.columns * self.faces * self.rows_in_face) as usize];
        for (y, piece) in pieces {
            let row = &mut cells[(self.row_of(y) * self.columns) as usize..];
            for (total, part) in row.as_flattened_mut().iter_mut().zip(piece.as_flattened()) {
                *total += part;
            }
        }
        cells
    }
}

pub(crate) fn cells(
    on: Processor<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    grid: CellGrid,
) -> Result<Vec<CellSums>> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let (kernel, pieces) =
            (gpu::CellSummer::new(driver.workshop, meter, grid)?, gpu::InPieces { texels, grid });
        driver.stream("cells", &pieces, &meter.mapping, |encoder, batch| {
            kernel.record(encoder, batch)
        })?;
        let (first_rows, buffers) = kernel.into_sums();
        let sums = driver
            .read_joined(&Vec::from_iter(buffers.iter().map(|(buffer, count)| (buffer, *count))))?;
        let mut tiles =
            Vec::from_iter(first_rows.into_iter().zip(sums.chunks(grid.columns as usize)));
        tiles.sort_unstable_by_key(|&(first_row, _)| first_row);
        return Ok(grid.gather(tiles.into_iter()));
    }
    cpu::cells(texels, meter, grid)
}
