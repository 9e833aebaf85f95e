//! The real orthonormal basis, with +Z as its polar axis and no Condon-Shortley sign.
//!
//! Y(l, ±m) = P(l, m)(z) · {Re, Im}(x + iy)^m, where P is the normalised associated Legendre
//! function with its factor sin^m θ moved into the complex power. That leaves polynomials only.

use std::f64::consts::PI;
use std::sync::LazyLock;

use glam::DVec3;

use super::MAX_BANDS;

pub(crate) const MAX_COEFFICIENTS: usize = MAX_BANDS * MAX_BANDS;

/// What convolving with max(cos, 0)/π multiplies each band by.
pub(crate) const COSINE_LOBE: [f64; MAX_BANDS] =
    [1.0, 2.0 / 3.0, 0.25, 0.0, -1.0 / 24.0, 0.0, 1.0 / 64.0, 0.0];

/// The factors k that normalise the polynomials 1, y, z, x, xy, yz, 3z² − 1, xz and x² − y².
pub(crate) fn polynomial_factors() -> [f64; 9] {
    [4.0, 12.0, 12.0, 12.0, 60.0, 60.0, 5.0, 60.0, 15.0].map(|n| (n / (16.0 * PI)).sqrt())
}

/// `RECURRENCE[l][m] = (a, b)` with P(l, m) = a·z·P(l−1, m) − b·P(l−2, m), and P(m, m) = a.
pub(crate) static RECURRENCE: LazyLock<[[(f64, f64); MAX_BANDS]; MAX_BANDS]> =
    LazyLock::new(|| {
        let mut table = [[(0.0, 0.0); MAX_BANDS]; MAX_BANDS];
        let mut diagonal = 0.25 / PI;
        for order in 0..MAX_BANDS {
            let m = order as f64;
            table[order][order].0 = (if order == 0 { diagonal } else { 2.0 * diagonal }).sqrt();
            diagonal *= (2.0 * m + 3.0) / (2.0 * m + 2.0);
            let mut previous = f64::INFINITY;
            for (band, row) in table.iter_mut().enumerate().skip(order + 1) {
                let l = band as f64;
                let a = ((4.0 * l * l - 1.0) / (l * l - m * m)).sqrt();
                row[order] = (a, a / previous);
                previous = a;
            }
        }
        table
    });

pub(crate) const fn index(band: usize, order: isize) -> usize {
    (band * band + band).wrapping_add_signed(order)
}

/// The first `bands²` basis functions at a unit vector; the rest are zero.
pub(crate) fn evaluate(d: DVec3, bands: usize) -> [f64; MAX_COEFFICIENTS] {
    let recurrence = &*RECURRENCE;
    let mut values = [0.0; MAX_COEFFICIENTS];
    let (mut re, mut im) = (1.0, 0.0);
    for m in 0..bands {
        let (mut p, mut before) = (recurrence[m][m].0, 0.0);
        for l in m..bands {
            if l > m {
                let (a, b) = recurrence[l][m];
                (p, before) = (a * d.z * p - b * before, p);
            }
            values[index(l, -(m as isize))] = p * im;
            values[index(l, m as isize)] = p * re;
        }
        (re, im) = (re * d.x - im * d.y, re * d.y + im * d.x);
    }
    values
}
