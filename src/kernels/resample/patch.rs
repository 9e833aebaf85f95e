//! A rectangle of target texels whose corners, among the source's cells, are a bicubic of their places.
//!
//! Away from seams and poles, any mapping is that smooth on any other. The host fits the cubic in float64
//! and measures it from the patch's own first cell, so float32 is enough to evaluate it at any size.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, UVec2};

/// How far a corner may be off, as a share of a cell or of a texel, whichever is smaller.
const TOLERANCE: f64 = 4e-4;

/// Of the box around one texel. It bounds the work of a thread on the GPU.
pub(super) const MOST_CELLS: usize = 256;

/// Float64's own error, in cells.
const NOISE: f64 = 1e-7;

/// A cubic through four even points is farthest off about an eighth from either end.
const CHECKS: [[f64; 2]; 4] = [[0.125, 0.0], [0.875, 1.0], [0.0, 0.875], [1.0, 0.125]];

/// Values at 0, ⅓, ⅔ and 1 to the coefficients of 1, t, t² and t³,
const TO_POWERS: [[f64; 4]; 4] = [
    [1.0, 0.0, 0.0, 0.0],
    [-5.5, 9.0, -4.5, 1.0],
    [9.0, -22.5, 18.0, -4.5],
    [-4.5, 13.5, -13.5, 4.5],
];

/// and to Bézier's control points, which enclose the curve.
const TO_HULL: [[f64; 4]; 4] = [
    [1.0, 0.0, 0.0, 0.0],
    [-5.0 / 6.0, 3.0, -1.5, 1.0 / 3.0],
    [1.0 / 3.0, -1.5, 3.0, -5.0 / 6.0],
    [0.0, 0.0, 0.0, 1.0],
];

/// Four rows of four, at the thirds of a rectangle.
pub(super) type Net<T> = [[T; 4]; 4];

/// `CubicPatch` in `shaders/kernels/resample/patches.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CubicPatch {
    /// The coefficient of uⁱvʲ is at `[j][i]`, where u and v count texels from the top left corner.
    pub x: Net<f32>,
    pub y: Net<f32>,
    /// Its first texel, with y counted within the strip.
    pub corner: [u32; 2],
    pub size: [u32; 2],
    /// The cells that it may touch.
    pub first_cell: [u32; 2],
    pub cells: [u32; 2],
}

impl CubicPatch {
    /// `None` if no cubic follows `exact`, which takes shares of the size, or it leaves the `bounds`.
    pub(super) fn fit(
        corner: UVec2,
        size: UVec2,
        net: &Net<DVec2>,
        bounds: [DVec2; 2],
        exact: impl Fn(DVec2) -> DVec2,
    ) -> Option<Self> {
        let hull = in_basis(net, &TO_HULL);
        let widen = |(low, high): (DVec2, DVec2), &point: &DVec2| (low.min(point), high.max(point));
        let (low, high) = hull.as_flattened().iter().fold((DVec2::MAX, DVec2::MIN), widen);
        let (low, high) = (low + NOISE, high - NOISE);
        if !(low.cmpge(bounds[0]).all() && high.cmple(bounds[1]).all()) {
            return None;
        }
        let per_texel = 3.0 / size.as_dvec2();
        let texel_box = |(j, i): (usize, usize)| {
            (hull[j][i + 1] - hull[j][i]).abs() * per_texel.x
                + (hull[j + 1][i] - hull[j][i]).abs() * per_texel.y
        };
        let widest = (0..9).map(|at| texel_box((at / 3, at % 3))).fold(DVec2::ZERO, DVec2::max);
        if ((widest * 1.1).ceil() + 1.0).element_product() > MOST_CELLS as f64 {
            return None;
        }

        let mut powers = in_basis(net, &TO_POWERS);
        let cubic =
            |terms: [DVec2; 4], t: f64| terms[0] + (terms[1] + (terms[2] + terms[3] * t) * t) * t;
        let is_close = |at: DVec2| {
            let found = cubic(powers.map(|row| cubic(row, at.x)), at.y);
            (found - exact(at)).abs().cmple(widest.min(DVec2::ONE) * TOLERANCE).all()
        };
        if !CHECKS.map(DVec2::from).into_iter().all(is_close) {
            return None;
        }
        let first_cell = low.floor().min(bounds[1].ceil() - 1.0);
        powers[0][0] -= first_cell;
        let [across, down] =
            size.as_dvec2().to_array().map(|side| [1.0, side, side * side, side * side * side]);
        // Without the noise, texels that fall on cells do so exactly.
        let term = |axis: usize, j: usize, i: usize| match powers[j][i][axis] {
            term if term.abs() < NOISE => 0.0,
            term => (term / (across[i] * down[j])) as f32,
        };
        let [x, y] =
            [0, 1].map(|axis| [0, 1, 2, 3].map(|j| [0, 1, 2, 3].map(|i| term(axis, j, i))));
        Some(Self {
            x,
            y,
            corner: corner.into(),
            size: size.into(),
            first_cell: first_cell.as_uvec2().into(),
            cells: (high.ceil() - first_cell).as_uvec2().max(UVec2::ONE).into(),
        })
    }
}

fn in_basis(net: &Net<DVec2>, basis: &[[f64; 4]; 4]) -> Net<DVec2> {
    let mix = |points: [DVec2; 4], shares: &[f64; 4]| {
        (0..4).map(|i| points[i] * shares[i]).sum::<DVec2>()
    };
    let rows = net.map(|row| basis.each_ref().map(|shares| mix(row, shares)));
    basis.each_ref().map(|shares| [0, 1, 2, 3].map(|i| mix(rows.map(|row| row[i]), shares)))
}
