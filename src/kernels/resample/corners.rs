//! The corners along one edge of a tile's row, as arrays that vectors load from.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};
use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3};

use super::coverage::Coverage;
use super::outline::{BEND, Corner, Outliner};
use super::tiles::TILE_SIDE;
use crate::simd::vectorized;
use crate::sphere::Projection;
use crate::sphere::cube::{FACES, Face};

/// With room for the last vector.
pub(super) type CornerValues = [f64; TILE_SIDE as usize + 8];

/// The members of [`Corner`], and the row of cells that each lies in.
pub(super) struct CornerRow {
    pub direction: [CornerValues; 3],
    pub chart: CornerValues,
    pub x: CornerValues,
    pub y: CornerValues,
    pub reach: CornerValues,
    pub row: CornerValues,
}

impl CornerRow {
    pub fn new() -> Self {
        let zeros = [0.0; _];
        Self { direction: [zeros; 3], chart: zeros, x: zeros, y: zeros, reach: zeros, row: zeros }
    }

    pub fn corner(&self, i: usize) -> Corner {
        let direction = DVec3::from(self.direction.each_ref().map(|axis| axis[i]));
        Corner {
            direction,
            chart: self.chart[i] as usize,
            point: DVec2::new(self.x[i], self.y[i]),
            reach: self.reach[i],
        }
    }

    /// Those of some columns, at the top (0) or the bottom (1) of the row `y`.
    pub fn fill(
        &mut self,
        outliner: &Outliner<'_>,
        columns: Range<u32>,
        y: u32,
        side: u32,
        coverage: &mut Coverage<'_>,
    ) {
        let count = columns.len() + 1;
        match outliner
            .atlas
            .cells_around()
            .filter(|_| outliner.target.projection == Projection::Cube)
        {
            Some(around) => vectorized!(simd => for first in (0..count).step_by(8) {
                self.of_cube_on_panorama(simd, outliner, around, first, [columns.start + first as u32, y, side]);
            }),
            None => {
                for (i, x) in (columns.start..=columns.end).enumerate() {
                    let Corner { direction, chart, point, reach } = outliner.corner(x, y, side);
                    (0..3).for_each(|axis| self.direction[axis][i] = direction[axis]);
                    (self.chart[i], self.x[i], self.y[i], self.reach[i]) =
                        (chart as f64, point.x, point.y, reach);
                }
            }
        }
        for (row, &y) in self.row.iter_mut().zip(&self.y).take(count) {
            *row = f64::from(coverage.row_at(y) as u32);
        }
    }

    /// [`Outliner::corner`] for eight at once, in the commonest conversion.
    #[inline(always)]
    fn of_cube_on_panorama<S: Simd>(
        &mut self,
        simd: S,
        outliner: &Outliner<'_>,
        around: f64,
        first: usize,
        [x, y, side]: [u32; 3],
    ) {
        let (size, zero) = (outliner.target.width, f64x8::splat(simd, 0.0));
        let Face { normal, right, down } = FACES[(y / size) as usize];
        let t = f64::from(y % size + side) * 2.0 / f64::from(size) - 1.0;
        let s = (f64x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + f64::from(x))
            * 2.0
            / f64::from(size)
            - 1.0;
        let (start, along) = (outliner.to_source * (normal + down * t), outliner.to_source * right);
        let scale = (s * s + (1.0 + t * t)).sqrt().recip();
        let (dx, dy, dz) = (
            (s * along.x + start.x) * scale,
            (s * along.y + start.y) * scale,
            (s * along.z + start.z) * scale,
        );
        let chart = dx.simd_lt(0.0).select(zero + 1.0, zero)
            + dy.simd_lt(0.0).select(zero + 2.0, zero)
            + dz.simd_lt(0.0).select(zero + 4.0, zero);
        let [all_x, all_y, all_z] = &mut self.direction;
        for (values, all) in [
            (dx, all_x),
            (dy, all_y),
            (dz, all_z),
            (chart, &mut self.chart),
            ((atan2(dz, dx) * (1.0 / TAU) + 0.5) * around, &mut self.x),
            (-dy, &mut self.y),
            ((dx * dx + dz * dz) * (BEND * BEND), &mut self.reach),
        ] {
            values.store_slice(&mut all[first..first + 8]);
        }
    }
}

/// The angle is folded to within π/8 of an axis or a diagonal, where 18 terms of the arctangent's series
/// are good to 10⁻¹⁵. A zero counts as positive, as it does for the charts.
#[inline(always)]
fn atan2<S: Simd>(y: f64x8<S>, x: f64x8<S>) -> f64x8<S> {
    let (small, large) = (x.abs().min(y.abs()), x.abs().max(y.abs()).max(f64::MIN_POSITIVE));
    let is_diagonal = small.simd_gt(large * (SQRT_2 - 1.0));
    let t = is_diagonal.select(small - large, small) / is_diagonal.select(small + large, large);
    // The terms that add and those that subtract are summed apart, which halves the wait.
    let (square, zero) = (t * t, f64x8::splat(x.simd, 0.0));
    let (fourth, mut added, mut subtracted) = (square * square, zero, zero);
    for power in [33.0, 29.0, 25.0, 21.0, 17.0, 13.0, 9.0, 5.0, 1.0] {
        (added, subtracted) =
            (added * fourth + 1.0 / power, subtracted * fourth + 1.0 / (power + 2.0));
    }
    let angle = t * (added - subtracted * square) + is_diagonal.select(zero + FRAC_PI_4, zero);
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    let angle = x.simd_lt(0.0).select(-angle + PI, angle);
    y.simd_lt(0.0).select(-angle, angle)
}

#[test]
fn the_arctangent_is_libms() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [y, x] = [(); 2].map(|()| {
            [(); 8].map(|()| (random.f64() - 0.5) * f64::from(random.u8(..9).min(1)) + 0.0)
        });
        let found = vectorized!(simd => atan2(f64x8::load_array(simd, y), f64x8::load_array(simd, x)).to_array());
        assert!((0..8).all(|i| (found[i] - libm::atan2(y[i], x[i])).abs() < 1e-15), "{y:?} {x:?}");
    }
}
