//! Eight texels at once, where the four corners are all that there is to each one's outline.
//!
//! Within a row of cells, the part of a polygon that lies left of x = c has the area ∮ (c − x)⁺ dy. Each
//! edge adds a parabola in c that goes on as a line, and the difference between two values of c is the
//! area that the polygon covers of a cell.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};
use glam::DVec4;

use super::corners::{CornerRow, CornerValues};
use super::coverage::{NOISE, weighted};
use super::window::CellWindow;

/// Of the cells around each texel. Larger boxes are cheaper one at a time.
const MOST_CELLS: usize = 96;

/// Scratch memory: the area that each texel covers of each cell of its box.
pub(super) struct QuadAreas([[f64; 8]; MOST_CELLS]);

/// Clockwise from the top left, for the texels from `first` on.
macro_rules! of_corners {
    ($simd:expr, $rows:expr, $first:expr, $($member:tt)+) => {{
        let [top, bottom] = $rows;
        [
            load($simd, &top.$($member)+, $first),
            load($simd, &top.$($member)+, $first + 1),
            load($simd, &bottom.$($member)+, $first + 1),
            load($simd, &bottom.$($member)+, $first),
        ]
    }};
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &CornerValues, first: usize) -> f64x8<S> {
    f64x8::from_slice(simd, &values[first..first + 8])
}

/// Which texels lie in one chart, with edges that are short enough to be straight there.
#[inline(always)]
pub(super) fn are_plain<S: Simd>(simd: S, rows: [&CornerRow; 2], first: usize) -> u8 {
    let (charts, reaches) =
        (of_corners!(simd, rows, first, chart), of_corners!(simd, rows, first, reach));
    let [x, y, z] = [
        of_corners!(simd, rows, first, direction[0]),
        of_corners!(simd, rows, first, direction[1]),
        of_corners!(simd, rows, first, direction[2]),
    ];
    let mut plain = mask64x8::splat(simd, true);
    for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let (dx, dy, dz) = (x[to] - x[from], y[to] - y[from], z[to] - z[from]);
        let is_short = (dx * dx + dy * dy + dz * dz).simd_lt(reaches[from].min(reaches[to]));
        plain &= is_short & charts[from].simd_eq(charts[to]);
    }
    plain.to_bitmask() as u8
}

impl QuadAreas {
    pub fn new() -> Self {
        Self([[0.0; 8]; MOST_CELLS])
    }

    /// What `Coverage::integrate` gives, for the texels whose bits are set. `None` if they are too large.
    #[inline(always)]
    pub fn integrate<S: Simd>(
        &mut self,
        simd: S,
        corners: [&CornerRow; 2],
        first: usize,
        wanted: u8,
        cells: &CellWindow<'_>,
    ) -> Option<[DVec4; 8]> {
        let (zero, wanted) = (f64x8::splat(simd, 0.0), mask64x8::from_bitmask(simd, wanted.into()));
        let (mut x, y) =
            (of_corners!(simd, corners, first, x), of_corners!(simd, corners, first, y));
        // All take a box of one size, which is moved to lie within the window.
        let (lefts, width) = boxes(x, wanted, cells.rows[0].len());
        let (tops, height) =
            boxes(of_corners!(simd, corners, first, row), wanted, cells.rows.len());
        if width * height > MOST_CELLS {
            return None;
        }
        for x in &mut x {
            *x -= lefts;
        }
        let (lefts, tops) = (
            lefts.to_array().map(|x| x as u32 as usize),
            tops.to_array().map(|y| y as u32 as usize),
        );

        let (mut runs, mut curves) = ([zero; 4], [zero; 4]);
        for from in 0..4 {
            let (dx, dy) = (x[(from + 1) % 4] - x[from], y[(from + 1) % 4] - y[from]);
            runs[from] = dy.abs().simd_gt(1e-100).select(dx / dy, zero);
            curves[from] = dx.abs().simd_gt(1e-12).select(dy / (dx.abs() * 2.0), zero);
        }
        let noise =
            ((x[2] - x[0]) * (y[3] - y[1]) - (x[3] - x[1]) * (y[2] - y[0])).abs() * (NOISE / 2.0);

        let mut upper = f64x8::load_array(simd, tops.map(|top| cells.row_edges[top]));
        for (row, areas) in (1..=height).zip(self.0.chunks_exact_mut(width)) {
            let lower = f64x8::load_array(simd, tops.map(|top| cells.row_edges[top + row]));
            // Each edge's part in this row: its height, and its least and its greatest x.
            let mut parts = [[zero; 3]; 4];
            for from in 0..4 {
                let (start, end) =
                    (y[from].max(upper).min(lower), y[(from + 1) % 4].max(upper).min(lower));
                let (a, b) = (
                    x[from] + (start - y[from]) * runs[from],
                    x[from] + (end - y[from]) * runs[from],
                );
                parts[from] = [end - start, a.min(b), a.max(b)];
            }
            let (mut c, mut before) = (zero, zero);
            for area in areas {
                c += 1.0;
                let mut left_of_c = zero;
                for ([rise, low, high], curve) in parts.into_iter().zip(curves) {
                    let within = c.max(low).min(high) - low;
                    left_of_c += within * within * curve + (c - high).max(0.0) * rise;
                }
                let covered = (left_of_c - before).abs();
                (*area, before) =
                    (covered.simd_gt(noise).select(covered, zero).to_array(), left_of_c);
            }
            upper = lower;
        }

        let mut sums = [DVec4::ZERO; 8];
        for (lane, sum) in sums.iter_mut().enumerate() {
            for (row, areas) in
                cells.rows[tops[lane]..][..height].iter().zip(self.0.chunks_exact(width))
            {
                for (&cell, areas) in row[lefts[lane]..][..width].iter().zip(areas) {
                    *sum += weighted(cell, areas[lane]);
                }
            }
        }
        Some(sums)
    }
}

/// Along one axis with so many cells: where each box starts, and the length that holds any of them.
#[inline(always)]
fn boxes<S: Simd>(
    [a, b, c, d]: [f64x8<S>; 4],
    wanted: mask64x8<S>,
    count: usize,
) -> (f64x8<S>, usize) {
    let (zero, end) = (f64x8::splat(a.simd, 0.0), f64::from(count as u32));
    let first = wanted.select(a.min(b).min(c.min(d)), zero).max(0.0).min(end - 1.0).floor();
    let last = wanted.select(a.max(b).max(c.max(d)), zero).max(0.0).min(end - 1.0).floor();
    let length = (last - first).reduce_max() + 1.0;
    (first.min(end - length), length as usize)
}
