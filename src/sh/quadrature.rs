//! Quadrature rules that are exact for products of basis functions.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

/// The nodes and weights of the Gauss-Legendre rule on −1..1, exact up to degree 2·count − 1.
pub(crate) fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let n = count as f64;
    let legendre_and_slope = |x: f64| {
        let (mut p, mut before) = (1.0, 0.0);
        for k in (0..count).map(|k| k as f64) {
            (p, before) = (((2.0 * k + 1.0) * x * p - k * before) / (k + 1.0), p);
        }
        (p, n * (x * p - before) / (x * x - 1.0))
    };
    (0..count)
        .map(|i| {
            let mut x = libm::cos(PI * (i as f64 + 0.75) / (n + 0.5));
            for _ in 0..8 {
                let (p, slope) = legendre_and_slope(x);
                x -= p / slope;
            }
            let (_, slope) = legendre_and_slope(x);
            (x, 2.0 / ((1.0 - x * x) * slope * slope))
        })
        .collect()
}

/// Directions and solid angles that integrate the product of two `bands`-band functions exactly.
pub(crate) fn sphere(bands: usize) -> impl Iterator<Item = (DVec3, f64)> {
    let around = 2 * bands;
    let step = TAU / around as f64;
    gauss_legendre(bands).into_iter().flat_map(move |(z, weight)| {
        let radius = (1.0 - z * z).sqrt();
        (0..around).map(move |i| {
            let (sin, cos) = libm::sincos(step * i as f64);
            (DVec3::new(radius * cos, radius * sin, z), weight * step)
        })
    })
}
