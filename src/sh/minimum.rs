//! The lowest irradiance over all normals.

use std::f64::consts::PI;

use glam::{DMat3, DVec2, DVec3, Vec3};

use super::Sh;
use super::basis::{self, COSINE_LOBE};

impl Sh {
    /// The lowest irradiance that any normal gets, for each channel. Below zero means ringing.
    ///
    /// Up to 4 bands it is exact. With more it is a lower bound, within about 1e-5 of the peak.
    pub fn min_irradiance(&self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|channel| (PI * minimum(&self.diffuse(channel))) as f32))
    }

    /// One channel's coefficients of E/π.
    pub(super) fn diffuse(&self, channel: usize) -> Vec<f64> {
        let coefficients = self.coefficients.iter().enumerate();
        coefficients.map(|(i, rgb)| f64::from(rgb[channel]) * COSINE_LOBE[i.isqrt()]).collect()
    }
}

/// The minimum over the sphere of the function with these coefficients.
pub(super) fn minimum(f: &[f64]) -> f64 {
    if f.iter().any(|c| !c.is_finite()) {
        f64::NAN
    } else if f.iter().skip(9).all(|&c| c == 0.0) {
        quadratic_minimum(Quadratic::new(f))
    } else {
        searched_minimum(f)
    }
}

/// The lower bound of Sloan's "Deringing Spherical Harmonics", for up to three bands.
///
/// About the axis of the linear band, it lets the terms of order 1 and of order 2 each take their
/// worst azimuth. That is the true minimum of the function in which those two azimuths coincide.
pub(super) fn sloan_bound(f: &[f64]) -> f64 {
    let Quadratic { constant, linear, form } = Quadratic::new(f);
    let z = linear.normalize_or(DVec3::Z);
    let (x, y) = z.any_orthonormal_pair();
    let entry = |a: DVec3, b: DVec3| a.dot(form * b);
    let order_1 = DVec2::new(entry(x, z), entry(y, z)).length();
    let order_2 = DVec2::new((entry(x, x) - entry(y, y)) / 2.0, entry(x, y)).length();
    let around = (entry(x, x) + entry(y, y)) / 2.0;
    let form = DMat3::from_cols_array_2d(&[
        [around - order_2, 0.0, order_1],
        [0.0, around + order_2, 0.0],
        [order_1, 0.0, entry(z, z)],
    ]);
    quadratic_minimum(Quadratic { constant, linear: DVec3::Z * linear.length(), form })
}

/// The first three bands as constant + b·n + nᵀQn.
struct Quadratic {
    constant: f64,
    linear: DVec3,
    form: DMat3,
}

impl Quadratic {
    fn new(f: &[f64]) -> Self {
        let k = basis::polynomial_factors();
        let q: [f64; 9] = std::array::from_fn(|i| f.get(i).map_or(0.0, |c| c * k[i]));
        let form = DMat3::from_cols_array_2d(&[
            [q[8], q[4] / 2.0, q[7] / 2.0],
            [q[4] / 2.0, -q[8], q[5] / 2.0],
            [q[7] / 2.0, q[5] / 2.0, 3.0 * q[6]],
        ]);
        Self { constant: q[0] - q[6], linear: DVec3::new(q[3], q[1], q[2]), form }
    }
}

/// On the unit sphere, the minimum of b·n + nᵀQn is the maximum of its Lagrange dual
/// λ − ¼·bᵀ(Q − λ)⁻¹b, which is concave below Q's lowest eigenvalue.
fn quadratic_minimum(Quadratic { constant, linear, form }: Quadratic) -> f64 {
    let (eigenvalues, eigenvectors) = eigen(form);
    let half_b = eigenvectors.transpose() * linear / 2.0;
    let lowest = eigenvalues.min_element();
    if half_b == DVec3::ZERO {
        return constant + lowest;
    }
    let gaps = eigenvalues - lowest;

    // With λ = lowest − shift, the best normal is −half_b / (gaps + shift), and the dual peaks where
    // that has unit length. Bisection keeps the shift above zero, where a lone light would give 0/0.
    let (mut below, mut shift) = (0.0, half_b.length());
    for _ in 0..50 {
        let middle = (below + shift) / 2.0;
        if (half_b / (gaps + middle)).length_squared() > 1.0 {
            below = middle;
        } else {
            shift = middle;
        }
    }
    constant + lowest - shift - half_b.dot(half_b / (gaps + shift))
}

/// The eigenvalues and eigenvectors (as columns) of a symmetric matrix, by Jacobi rotations.
fn eigen(mut matrix: DMat3) -> (DVec3, DMat3) {
    let mut vectors = DMat3::IDENTITY;
    for (i, j) in [(0, 1), (0, 2), (1, 2)].repeat(8) {
        let m = matrix.to_cols_array_2d();
        if m[i][j] == 0.0 {
            continue;
        }
        let (sin, cos) = libm::sincos(libm::atan(2.0 * m[i][j] / (m[i][i] - m[j][j])) / 2.0);
        let mut turn = DMat3::IDENTITY.to_cols_array_2d();
        (turn[i][i], turn[i][j], turn[j][i], turn[j][j]) = (cos, sin, -sin, cos);
        let turn = DMat3::from_cols_array_2d(&turn);
        matrix = turn.transpose() * matrix * turn;
        vectors *= turn;
    }
    (DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z), vectors)
}

/// Branch and bound over squares on the faces of a cube.
///
/// Along a great circle band l bends by at most l² times its largest value (Bernstein's inequality).
/// The slope is zero at the minimum, so the square that holds it has a centre that is at most
/// bend × half side² higher, and any square with a higher centre can be dropped.
fn searched_minimum(f: &[f64]) -> f64 {
    const LEVELS: usize = 10;
    let bands = f.len().isqrt();
    let band_bend = |l: usize| {
        let power: f64 = f[l * l..(l + 1) * (l + 1)].iter().map(|c| c * c).sum();
        (l * l) as f64 * (power * (2 * l + 1) as f64 / (4.0 * PI)).sqrt()
    };
    let bend: f64 = (1..bands).map(band_bend).sum();
    let value = |face: usize, centre: DVec2| -> f64 {
        let mut point = [if face < 3 { 1.0 } else { -1.0 }, centre.x, centre.y];
        point.rotate_right(face % 3);
        let values = basis::evaluate(DVec3::from(point).normalize(), bands);
        f.iter().zip(values).map(|(c, value)| c * value).sum()
    };

    let mut squares: Vec<_> = (0..6).map(|face| (face, DVec2::ZERO, 0.0)).collect();
    let (mut half_side, mut lowest) = (1.0, f64::INFINITY);
    for _ in 0..LEVELS {
        half_side /= 2.0;
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(DVec2::from);
        let quarters = |(face, centre, _): (usize, DVec2, f64)| {
            corners.map(|to| centre + to * half_side).map(|at| (face, at, value(face, at)))
        };
        squares = squares.into_iter().flat_map(quarters).collect();
        lowest = squares.iter().map(|square| square.2).fold(lowest, f64::min);
        squares.retain(|square| square.2 < lowest + bend * half_side * half_side);
    }
    lowest - bend * half_side * half_side
}
