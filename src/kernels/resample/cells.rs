//! The source on a grid that suits the target.
//!
//! A source much finer than the target is summed into blocks as it streams, so memory follows the
//! target's size. A coarse one is split up, so that the sphere is nearly flat within each cell.

use glam::{DVec2, Vec4};

use crate::sphere::Geometry;
use crate::sphere::RUN;
use crate::sphere::{Mapping, Projection};
use crate::texels::Band;

/// Blocks stay this much finer than the target's texels, so that they add little blur.
const CELLS_ACROSS_TEXEL: f64 = 2.0;

/// Mean RGB, and the solid angle of a unit of the chart's area, up to a common factor.
pub(super) type CellRow = Vec<Vec4>;

/// A cell is `block` texels of `fine` across, and a texel of the source is `split` of them.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    source: Mapping,
    pub fine: Mapping,
    pub block: u32,
    split: u32,
    /// How much of the source's outer texels lies beyond the edges of `fine`, in its texels.
    overhang: u32,
}

impl Grid {
    pub fn new(source: &Mapping, target: &Mapping) -> Self {
        // Enough for a cell's weight to be even within 0.2%. A panorama's chart has equal areas.
        let least_width = match source.projection {
            Projection::Panorama => 1,
            Projection::Cube | Projection::EdgeCube => 256,
            _ => 1024,
        };
        let split = u32::div_ceil(least_width, source.width);
        let split =
            split.next_multiple_of(1 + u32::from(source.projection == Projection::EdgeCube));
        let (fine, overhang) = source.split(split);
        let fineness = (fine.texel_count() as f64 / target.texel_count() as f64).sqrt();
        let widest_block = source.width / least_width.max(256);
        let block = ((fineness / CELLS_ACROSS_TEXEL) as u32).min(widest_block).max(1);
        Self { source: *source, fine, block, split, overhang }
    }

    fn face_height(&self) -> u32 {
        self.fine.face_height()
    }

    /// The first row of `fine` that a row of the source covers.
    fn first_fine_row(&self, y: u32) -> u32 {
        let (face, y) = (y / self.source.face_height(), y % self.source.face_height());
        face * self.face_height() + (y * self.split).saturating_sub(self.overhang)
    }

    pub fn rows_in_face(&self) -> u32 {
        self.face_height().div_ceil(self.block)
    }

    pub fn row_count(&self) -> u32 {
        self.fine.height / self.face_height() * self.rows_in_face()
    }

    /// The rows of `fine` in a row of cells. The last of a face may have fewer.
    pub fn fine_rows_in(&self, row: u32) -> u32 {
        self.block.min(self.face_height() - row % self.rows_in_face() * self.block)
    }

    /// The chart's y at the top of a row. That of a panorama is −cos θ, and the others count rows.
    pub fn row_edge(&self, row: u32) -> f64 {
        if self.fine.projection != Projection::Panorama {
            return f64::from(row);
        }
        let y = (row * self.block).min(self.fine.height);
        -self.fine.direction_at(DVec2::new(0.0, f64::from(y))).y
    }

    /// Rows of cells, each with its number and how many rows of `fine` it has. Blocks are left as sums,
    /// which may be partial.
    #[inline(always)]
    pub fn cells_of(&self, band: &Band<'_>) -> Vec<(u32, u32, CellRow)> {
        let width = self.fine.width as usize;
        let row_of = |y: u32| {
            y / self.face_height() * self.rows_in_face() + y % self.face_height() / self.block
        };
        let mut planes = [(); 4].map(|()| vec![0.0; width]);
        let mut sums = [(); 4].map(|()| vec![0.0; if self.block > 1 { width } else { 0 }]);
        let mut geometry = Geometry::new();
        let (mut rows, mut summed) = (Vec::new(), 0);
        let (mut next, end) = (band.first_row, self.first_fine_row(band.row_range().end));
        for y in self.first_fine_row(next)..end {
            if y == self.first_fine_row(next) {
                self.read_colors(band, next, &mut planes[..3]);
                next += 1;
            }
            self.weigh(y, &mut geometry, &mut planes[3]);
            let [red, green, blue, weights] = &planes;
            if self.block == 1 {
                let texels = red.iter().zip(green).zip(blue).zip(weights);
                rows.push((
                    y,
                    1,
                    texels.map(|(((&r, &g), &b), &w)| Vec4::new(r, g, b, w)).collect(),
                ));
                continue;
            }
            for (sums, values) in sums[..3].iter_mut().zip(&planes) {
                for ((sum, value), weight) in sums.iter_mut().zip(values).zip(weights) {
                    *sum += value * weight;
                }
            }
            sums[3].iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
            summed += 1;
            if y + 1 == end || row_of(y + 1) != row_of(y) {
                rows.push((row_of(y), std::mem::take(&mut summed), self.sum_across(&sums)));
                sums.iter_mut().for_each(|sums| sums.fill(0.0));
            }
        }
        rows
    }

    #[inline(always)]
    fn read_colors(&self, band: &Band<'_>, y: u32, planes: &mut [Vec<f32>]) {
        let span = self.source.span(y);
        let (first, last) = (span.start as usize, span.end as usize - 1);
        for (channel, plane) in planes.iter_mut().enumerate() {
            let stored = &mut plane[..self.source.width as usize];
            band.widen(channel, 0, y, stored);
            // A disc's round rim reaches into texels that are not part of it.
            let (left, right) = (stored[first], stored[last]);
            stored[..first].fill(left);
            stored[last..].fill(right);
            if self.split > 1 {
                let source_of = |x: usize| (x + self.overhang as usize) / self.split as usize;
                (0..plane.len()).rev().for_each(|x| plane[x] = plane[source_of(x)]);
            }
        }
    }

    #[inline(always)]
    fn weigh(&self, y: u32, geometry: &mut Geometry, weights: &mut [f32]) {
        if self.fine.projection == Projection::Panorama {
            let weight = if self.block > 1 { self.fine.solid_angle(0, y) } else { 1.0 };
            return weights.fill(weight as f32);
        }
        // An angular map's weights reach zero at its rim, where a mean still needs some.
        let least = self.fine.texel_area as f32 * 1e-3;
        for (run, x) in weights.chunks_mut(RUN).zip((0..).step_by(RUN)) {
            geometry.fill(&self.fine, x, y, run.len());
            for (weight, solid_angle) in run.iter_mut().zip(&geometry.solid_angle) {
                *weight = solid_angle.max(least);
            }
        }
    }

    fn sum_across(&self, [red, green, blue, weights]: &[Vec<f32>; 4]) -> Vec<Vec4> {
        let (width, block) = (red.len(), self.block as usize);
        let texel = |x: usize| Vec4::new(red[x], green[x], blue[x], weights[x]);
        (0..width).step_by(block).map(|x| (x..width.min(x + block)).map(texel).sum()).collect()
    }

    /// Turns a row of sums into means. The last block of a row or a face may be a short one.
    pub fn average(&self, row: u32, cells: &mut [Vec4]) {
        let rows = self.fine_rows_in(row);
        for (cell, x) in cells.iter_mut().zip((0..).step_by(self.block as usize)) {
            let weight = match self.fine.projection {
                Projection::Panorama => 1.0,
                _ => cell.w / (rows * self.block.min(self.fine.width - x)) as f32,
            };
            *cell = (*cell / cell.w).with_w(weight);
        }
    }
}
