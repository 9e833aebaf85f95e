//! The sums of cells on the CPU.

use std::collections::HashMap;

use glam::Vec3;

use super::CellGrid;
use super::CellSums;
use crate::Result;
use crate::simd::vectorized;
use crate::sphere::RUN;
use crate::texels::Meter;
use crate::texels::map_bands;
use crate::texels::{Band, Texels};
use crate::texels::{FloatRun, runs};

pub(super) fn cells(texels: &dyn Texels, meter: &Meter, grid: CellGrid) -> Result<Vec<CellSums>> {
    let bands = map_bands(texels, |band| {
        let sum = |piece: Band<'_>| (piece.first_row, vectorized!(_ => row(&piece, meter, grid)));
        grid.pieces(band).map(sum).collect::<Vec<_>>()
    })?;
    Ok(grid.gather(bands.iter().flatten().map(|(y, sums)| (*y, sums.as_slice()))))
}

/// Sums down the columns first, which is the long part and the one that vectors suit.
#[inline(always)]
fn row(piece: &Band<'_>, meter: &Meter, grid: CellGrid) -> Vec<CellSums> {
    let (mut run, mut cells) = (FloatRun::new(), Vec::with_capacity(grid.columns as usize));
    for columns in runs(0..piece.width) {
        let mut sums = [[0.0; RUN]; 6];
        for y in piece.row_range() {
            run.place(columns.clone(), y);
            run.load(meter, piece);
            run.find_directions(meter);
            for i in 0..run.count() {
                let solid_angle = run.geometry.solid_angle[i];
                let light = run.luminance[i] * solid_angle;
                for (sum, values) in sums.iter_mut().zip(&run.rgb) {
                    sum[i] += values[i] * solid_angle;
                }
                sums[3][i] += light * run.geometry.x[i];
                sums[4][i] += light * run.geometry.y[i];
                sums[5][i] += light * run.geometry.z[i];
            }
        }
        let side = grid.side as usize;
        for first in (0..columns.len()).step_by(side) {
            cells.push(std::array::from_fn(|part| sums[part][first..first + side].iter().sum()));
        }
    }
    cells
}

/// The texels of the `chosen` cells as cells of their own: one square below another.
pub(crate) fn texels_of_cells(
    texels: &dyn Texels,
    meter: &Meter,
    grid: CellGrid,
    chosen: &[u32],
) -> Result<Vec<CellSums>> {
    let (mapping, side) = (&meter.mapping, grid.side);
    let squares: HashMap<u32, u32> = chosen.iter().copied().zip(0..).collect();
    let bands = map_bands(texels, |band| {
        let mut found = Vec::new();
        for (y, column) in band.row_range().flat_map(|y| (0..grid.columns).map(move |x| (y, x))) {
            let row = grid.row_of(y);
            let Some(square) = squares.get(&(row * grid.columns + column)) else { continue };
            let start = (square * side + y - grid.texel_rows(row).start) * side;
            for x in (column * side..(column + 1) * side).filter(|x| mapping.span(y).contains(x)) {
                let rgb = (Vec3::from(band.texel(x, y)) * mapping.solid_angle(x, y) as f32).into();
                let moment = mapping.direction(x, y).as_vec3() * meter.luminance_of(rgb);
                found.push((start + x % side, bytemuck::cast([rgb, moment.to_array()])));
            }
        }
        found
    })?;
    let mut cells = vec![[0.0; 6]; chosen.len() * (side * side) as usize];
    for (index, sums) in bands.into_iter().flatten() {
        cells[index as usize] = sums;
    }
    Ok(cells)
}
