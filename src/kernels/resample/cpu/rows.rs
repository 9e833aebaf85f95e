//! Rows of cells, from the source's bands.

use glam::Vec4;

use crate::kernels::resample::grid::{Grid, LEAST_WEIGHT};
use crate::simd::LANES;
use crate::sphere::{Geometry, Projection, RUN};
use crate::texels::{Band, OwnedBand};

/// It has room after its last cell for a whole vector.
pub(super) enum CellRow {
    /// Each cell is a texel, which stays as small as it was stored.
    Stored(OwnedBand, Option<f32>),
    Cells(Vec<Vec4>),
}

impl CellRow {
    /// Fills whole vectors of cells from the column `first` on.
    #[inline(always)]
    pub fn load(
        &self,
        grid: &Grid,
        first: u32,
        cells: &mut [[Vec4; LANES]],
        geometry: &mut Geometry,
    ) {
        let (band, row_weight) = match self {
            Self::Stored(stored, weight) => (stored.band(), *weight),
            Self::Cells(all) => {
                let cells = cells.as_flattened_mut();
                return cells.copy_from_slice(&all[first as usize..][..cells.len()]);
            }
        };
        for (x, cells) in (first..).step_by(LANES).zip(cells) {
            let ([mut r, mut g, mut b], mut weights) =
                ([[0.0; LANES]; 3], [row_weight.unwrap_or(0.0); LANES]);
            band.widen(0, x, band.first_row, &mut r);
            band.widen(1, x, band.first_row, &mut g);
            band.widen(2, x, band.first_row, &mut b);
            if row_weight.is_none() {
                weigh(grid, x, band.first_row, geometry, &mut weights);
            }
            let cells = bytemuck::cast_mut::<_, [[f32; 4]; LANES]>(cells);
            for i in 0..LANES {
                cells[i] = [r[i] * weights[i], g[i] * weights[i], b[i] * weights[i], weights[i]];
            }
        }
    }

    /// From what each band has given, in the order of the bands, so that sums do not depend on their arrival.
    pub fn joined(grid: &Grid, row: u32, mut parts: Vec<(u32, Self)>) -> Self {
        parts.sort_by_key(|&(first_row, _)| first_row);
        let mut whole = parts.remove(0).1;
        if let Self::Cells(cells) = &mut whole {
            for (_, part) in parts {
                let Self::Cells(part) = part else { unreachable!("a stored row is whole") };
                cells.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
            }
            // The last block of a row or a face may be a short one.
            let rows = grid.fine_rows_in(row);
            for (cell, x) in cells.iter_mut().zip((0..grid.fine.width).step_by(grid.block as usize))
            {
                *cell /= (rows * grid.block.min(grid.fine.width - x)) as f32;
            }
        }
        whole
    }
}

/// Rows of cells, each with its number and how many rows of `fine` it has. Blocks are left as sums,
/// which may be partial.
#[inline(always)]
pub(super) fn of_band(grid: &Grid, band: &Band<'_>) -> Vec<(u32, u32, CellRow)> {
    if grid.fine == grid.source && grid.block == 1 && !grid.source.is_disc() {
        let copy = |y: u32| {
            let mut copy = OwnedBand::black(band.format(), y..y + 1, band.width + LANES as u32);
            copy.paste(band, y, 0..band.width, (0, y));
            (y, 1, CellRow::Stored(copy, grid.row_weight(y)))
        };
        return band.row_range().map(copy).collect();
    }
    if grid.fine == grid.source && grid.fine.projection == Projection::Panorama {
        return of_even_rows(grid, band);
    }
    let (width, height) = (grid.fine.width as usize, grid.fine.face_height());
    let row_of = |y: u32| y / height * grid.rows_in_face() + y % height / grid.block;
    let [mut colors, mut sums] = [(); 2].map(|()| [(); 4].map(|()| vec![0.0; width]));
    let (mut rows, mut summed, mut geometry) = (Vec::new(), 0, Geometry::new());
    let (mut next, end) = (band.first_row, grid.first_fine_row(band.row_range().end));
    for y in grid.first_fine_row(next)..end {
        let (colors, [weights]) = colors.split_at_mut(3) else {
            unreachable!("there are four planes")
        };
        if y == grid.first_fine_row(next) {
            read_colors(grid, band, next, colors);
            next += 1;
        }
        match grid.row_weight(y) {
            Some(weight) => weights.fill(weight),
            None => {
                for (run, x) in weights.chunks_mut(RUN).zip((0..).step_by(RUN)) {
                    weigh(grid, x, y, &mut geometry, run);
                }
            }
        }
        for (sums, values) in sums.iter_mut().zip(&*colors) {
            for ((sum, value), weight) in sums.iter_mut().zip(values).zip(&*weights) {
                *sum += value * weight;
            }
        }
        sums[3].iter_mut().zip(&*weights).for_each(|(sum, weight)| *sum += weight);
        summed += 1;
        if y + 1 == end || row_of(y + 1) != row_of(y) {
            rows.push((row_of(y), std::mem::take(&mut summed), sum_across(grid, &sums)));
            sums.iter_mut().for_each(|sums| sums.fill(0.0));
        }
    }
    rows
}

/// The same for the common case of a panorama that is not split, whose rows each have one weight. Short
/// runs are summed down, so that their sums stay in the cache, and then across.
#[inline(always)]
fn of_even_rows(grid: &Grid, band: &Band<'_>) -> Vec<(u32, u32, CellRow)> {
    let (block, rows) = (grid.block, band.row_range());
    let run = (RUN as u32 / block).max(1) * block;
    let (mut values, mut sums, mut found) =
        (vec![0.0; run as usize], [(); 3].map(|()| vec![0.0; run as usize]), Vec::new());
    for row in grid.rows_over(rows.clone()) {
        let own = rows.start.max(row * block)..rows.end.min((row + 1) * block);
        let weights = Vec::from_iter(own.clone().filter_map(|y| grid.row_weight(y)));
        let (weight, mut cells) =
            (weights.iter().sum::<f32>(), vec![Vec4::ZERO; grid.columns() as usize + LANES]);
        for x in (0..band.width).step_by(run as usize) {
            let count = run.min(band.width - x) as usize;
            sums.iter_mut().for_each(|sums| sums[..count].fill(0.0));
            for (y, &weight) in own.clone().zip(&weights) {
                band.add_to(
                    sums.each_mut().map(|sums| &mut sums[..count]),
                    [x, y],
                    weight,
                    &mut values[..count],
                );
            }
            let [red, green, blue] =
                sums.each_ref().map(|sums| sums[..count].chunks(block as usize));
            for (cell, ((red, green), blue)) in
                cells[(x / block) as usize..].iter_mut().zip(red.zip(green).zip(blue))
            {
                *cell =
                    Vec4::new(sum_of(red), sum_of(green), sum_of(blue), weight * red.len() as f32);
            }
        }
        found.push((row, own.len() as u32, CellRow::Cells(cells)));
    }
    found
}

#[inline(always)]
fn sum_of(values: &[f32]) -> f32 {
    let (fours, rest) = values.as_chunks::<4>();
    fours.iter().map(|&four| Vec4::from(four)).sum::<Vec4>().to_array().iter().sum::<f32>()
        + rest.iter().sum::<f32>()
}

#[inline(always)]
fn read_colors(grid: &Grid, band: &Band<'_>, y: u32, planes: &mut [Vec<f32>]) {
    let span = grid.source.span(y);
    let (first, last) = (span.start as usize, span.end as usize - 1);
    for (channel, plane) in planes.iter_mut().enumerate() {
        let stored = &mut plane[..grid.source.width as usize];
        band.widen(channel, 0, y, stored);
        // A disc's round rim reaches into texels that are not part of it.
        let (left, right) = (stored[first], stored[last]);
        stored[..first].fill(left);
        stored[last..].fill(right);
        if grid.split > 1 {
            let source_of = |x: usize| (x + grid.overhang as usize) / grid.split as usize;
            (0..plane.len()).rev().for_each(|x| plane[x] = plane[source_of(x)]);
        }
    }
}

#[inline(always)]
fn weigh(grid: &Grid, x: u32, y: u32, geometry: &mut Geometry, weights: &mut [f32]) {
    let scale = grid.weight_per_steradian() as f32;
    geometry.fill(&grid.fine, x, y, weights.len());
    for (weight, solid_angle) in weights.iter_mut().zip(&geometry.solid_angle) {
        *weight = (solid_angle * scale).max(LEAST_WEIGHT);
    }
}

#[inline(always)]
fn sum_across(grid: &Grid, [red, green, blue, weights]: &[Vec<f32>; 4]) -> CellRow {
    let mut cells = Vec::with_capacity(grid.columns() as usize + LANES);
    let mut texels = vec![Vec4::ZERO; red.len()];
    let floats = bytemuck::cast_slice_mut::<_, [f32; 4]>(&mut texels);
    for ((((texel, &r), &g), &b), &weight) in
        floats.iter_mut().zip(red).zip(green).zip(blue).zip(weights)
    {
        *texel = [r, g, b, weight];
    }
    cells.extend(texels.chunks(grid.block as usize).map(|block| block.iter().sum::<Vec4>()));
    cells.extend([Vec4::ZERO; LANES]);
    CellRow::Cells(cells)
}
