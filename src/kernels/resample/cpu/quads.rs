//! The texels of a patch, sixteen at once. `shaders/kernels/resample/patches.wgsl` derives their areas.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use glam::Vec4;

use crate::kernels::pack::{FloatTile, TILE_SIDE};
use crate::kernels::resample::patch::{CubicPatch, MOST_CELLS, Net};
use crate::simd::LANES;

/// Those of a tile, with room for the last vector and the row below it.
const CORNERS: usize = (TILE_SIDE as usize + 1).pow(2) + 2 * LANES;

const LANE_NUMBERS: [f32; LANES] =
    [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0];

/// The cells that a patch may touch.
pub(super) struct PatchCells<'a> {
    pub cells: &'a [Vec4],
    pub stride: usize,
    /// Those of their rows, in a panorama.
    pub bends: Option<&'a [f32]>,
}

/// Corners lie row after row with no gaps, so a vector runs on from one row into the next. A texel has
/// the number of its top left corner, and the lane of each row's last corner is idle.
pub(super) struct Quads {
    x: [f32; CORNERS],
    y: [f32; CORNERS],
    /// What each texel covers of each cell of its box.
    areas: Vec<[f32; LANES]>,
}

impl Quads {
    pub fn new() -> Self {
        Self { x: [0.0; _], y: [0.0; _], areas: vec![[0.0; LANES]; MOST_CELLS] }
    }

    #[inline(always)]
    pub fn average<S: Simd>(
        &mut self,
        simd: S,
        patch: &CubicPatch,
        cells: &PatchCells<'_>,
        tile: &mut FloatTile,
    ) {
        let [width, height] = patch.size;
        let pitch = width as usize + 1;
        self.place_corners(simd, patch, cells.bends);
        let (mut x, mut y) = (0, 0);
        for first in (0..pitch * height as usize - 1).step_by(LANES) {
            let (u, v) = places(simd, first, pitch);
            let wanted = u.simd_lt(width as f32) & v.simd_lt(height as f32);
            let (starts, size) = self.cover(
                corners(simd, &self.x, first, pitch),
                corners(simd, &self.y, first, pitch),
                wanted,
                patch.cells,
                cells.stride,
            );
            for (sum, start) in self.weigh(cells, starts, size).into_iter().zip(starts) {
                if x < width && y < height {
                    // A texel can be too thin for its area to show.
                    let sum = if sum.w > 0.0 { sum } else { cells.cells[start as usize] };
                    tile.set(
                        [patch.corner[0] + x, patch.corner[1] + y],
                        (sum / sum.w).truncate().into(),
                    );
                }
                (x, y) = if x == width { (0, y + 1) } else { (x + 1, y) };
            }
        }
    }

    #[inline(always)]
    fn place_corners<S: Simd>(&mut self, simd: S, patch: &CubicPatch, bends: Option<&[f32]>) {
        let [pitch, rows] = patch.size.map(|side| side as usize + 1);
        for first in (0..pitch * rows).step_by(LANES) {
            let (u, v) = places(simd, first, pitch);
            let mut y = bicubic(&patch.y, u, v);
            if let Some(bends) = bends {
                let row = y.max(0.0).min((bends.len() - 1) as f32).floor();
                let (rows, mut bend) = (row.to_int::<i32x16<S>>().to_array(), [0.0; LANES]);
                for (bend, row) in bend.iter_mut().zip(rows) {
                    *bend = bends[row as usize];
                }
                y += f32x16::load_array(simd, bend) * (y - row) * (y - row - 1.0);
            }
            bicubic(&patch.x, u, v).store_slice(&mut self.x[first..first + LANES]);
            y.store_slice(&mut self.y[first..first + LANES]);
        }
    }

    /// Fills in the areas. Returns the first cell of each texel's box, and the size that all boxes have.
    #[inline(always)]
    fn cover<S: Simd>(
        &mut self,
        mut x: [f32x16<S>; 4],
        mut y: [f32x16<S>; 4],
        wanted: mask32x16<S>,
        [columns, rows]: [u32; 2],
        stride: usize,
    ) -> ([i32; LANES], [usize; 2]) {
        let zero = f32x16::splat(x[0].simd, 0.0);
        let ((left, width), (top, height)) = (boxes(x, wanted, columns), boxes(y, wanted, rows));
        if self.areas.len() < width * height {
            self.areas.resize(width * height, [0.0; LANES]);
        }
        let (mut runs, mut curves) = ([zero; 4], [zero; 4]);
        for corner in 0..4 {
            (x[corner], y[corner]) = (x[corner] - left, y[corner] - top);
        }
        for from in 0..4 {
            let (dx, dy) = (x[(from + 1) % 4] - x[from], y[(from + 1) % 4] - y[from]);
            runs[from] = dy.abs().simd_gt(1e-12).select(dx / dy, zero);
            curves[from] = dx.abs().simd_gt(1e-6).select(dy / (dx.abs() * 2.0), zero);
        }
        let noise = ((y[2] - y[0]).abs() + (y[3] - y[1]).abs()) * (1e-6 * width as f32);

        let mut upper = zero;
        for areas in self.areas.chunks_exact_mut(width).take(height) {
            // Each edge's part in this row: its height, its least x, and its width.
            let (lower, mut parts, mut whole) = (upper + 1.0, [[zero; 3]; 4], zero);
            let ends = [
                y[0].max(upper).min(lower),
                y[1].max(upper).min(lower),
                y[2].max(upper).min(lower),
                y[3].max(upper).min(lower),
            ];
            for from in 0..4 {
                let (start, end) = (ends[from], ends[(from + 1) % 4]);
                let (a, b) = (
                    x[from] + (start - y[from]) * runs[from],
                    x[from] + (end - y[from]) * runs[from],
                );
                parts[from] = [end - start, a.min(b), (a - b).abs()];
                whole -= (end - start) * (a + b);
            }
            let (mut c, mut before) = (zero, zero);
            for (column, area) in areas.iter_mut().enumerate() {
                c += 1.0;
                let mut left_of_c = whole * 0.5;
                if column + 1 < width {
                    left_of_c = zero;
                    for ([rise, low, span], curve) in parts.into_iter().zip(curves) {
                        let past = (c - low).max(0.0);
                        let within = past.min(span);
                        left_of_c += within * within * curve + (past - within) * rise;
                    }
                }
                let covered = (left_of_c - before).abs();
                (*area, before) =
                    (covered.simd_gt(noise).select(covered, zero).to_array(), left_of_c);
            }
            upper = lower;
        }
        ((top * stride as f32 + left).to_int::<i32x16<S>>().to_array(), [width, height])
    }

    #[inline(always)]
    fn weigh(
        &self,
        cells: &PatchCells<'_>,
        starts: [i32; LANES],
        [width, height]: [usize; 2],
    ) -> [Vec4; LANES] {
        const AT_ONCE: usize = 4;
        let (mut sums, length) = ([Vec4::ZERO; LANES], (height - 1) * cells.stride + width);
        for (first, sums) in (0..).step_by(AT_ONCE).zip(sums.as_chunks_mut::<AT_ONCE>().0) {
            // Boxes of one length need one check of the bounds between them.
            let boxes: [_; AT_ONCE] =
                std::array::from_fn(|lane| &cells.cells[starts[first + lane] as usize..][..length]);
            let mut own = [Vec4::ZERO; AT_ONCE];
            for (row, areas) in self.areas.chunks_exact(width).take(height).enumerate() {
                for (cell, areas) in (row * cells.stride..).zip(areas) {
                    for lane in 0..AT_ONCE {
                        own[lane] += boxes[lane][cell] * areas[first + lane];
                    }
                }
            }
            *sums = own;
        }
        sums
    }
}

/// The columns and the rows of the corners from `first` on.
#[inline(always)]
fn places<S: Simd>(simd: S, first: usize, pitch: usize) -> (f32x16<S>, f32x16<S>) {
    let number = f32x16::load_array(simd, LANE_NUMBERS) + first as f32;
    let row = ((number + 0.5) * (1.0 / pitch as f32)).floor();
    (number - row * pitch as f32, row)
}

/// Clockwise from the top left, for the texels from `first` on.
#[inline(always)]
fn corners<S: Simd>(simd: S, values: &[f32], first: usize, pitch: usize) -> [f32x16<S>; 4] {
    let (top, bottom) = (&values[first..][..=LANES], &values[first + pitch..][..=LANES]);
    [
        f32x16::from_slice(simd, &top[..LANES]),
        f32x16::from_slice(simd, &top[1..]),
        f32x16::from_slice(simd, &bottom[1..]),
        f32x16::from_slice(simd, &bottom[..LANES]),
    ]
}

#[inline(always)]
fn bicubic<S: Simd>(terms: &Net<f32>, u: f32x16<S>, v: f32x16<S>) -> f32x16<S> {
    let mut sum = f32x16::splat(u.simd, 0.0);
    for &[a, b, c, d] in terms.iter().rev() {
        sum = sum * v + (((u * d + c) * u + b) * u + a);
    }
    sum
}

/// Along one axis with so many cells: where each box starts, and the length that holds any of them.
#[inline(always)]
fn boxes<S: Simd>(
    [a, b, c, d]: [f32x16<S>; 4],
    wanted: mask32x16<S>,
    count: u32,
) -> (f32x16<S>, usize) {
    let (zero, count) = (f32x16::splat(a.simd, 0.0), count as f32);
    let first = wanted.select(a.min(b).min(c.min(d)), zero).max(0.0).floor();
    let end = wanted.select(a.max(b).max(c.max(d)), zero).min(count).ceil();
    let length = (end - first).reduce_max().max(1.0);
    (first.min(count - length), length as usize)
}
