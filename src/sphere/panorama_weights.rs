//! The exact integral of each basis function over each texel of a panorama.
//!
//! About the panorama's own pole, a basis function is a function of θ times cos mφ or sin mφ. Its
//! integral over a texel is thus a row's weight times a column's, and a row needs only the moments
//! Σ L·cos mφ and Σ L·sin mφ: five sums a channel for nine coefficients. The total is turned from
//! the pole's frame into shbake's once, at the end.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};

use crate::sh::{basis, quadrature, rotate};

/// Gauss's three-point rule over steps this small is exact to 1e-11 at eight bands.
const LONGEST_STEP: f64 = 0.02;

pub(crate) struct PanoramaWeights {
    width: u32,
    height: u32,
    bands: usize,
    rule: Vec<(f64, f64)>,
}

impl PanoramaWeights {
    pub fn new(width: u32, height: u32, bands: usize) -> Self {
        Self { width, height, bands, rule: quadrature::gauss_legendre(3) }
    }

    /// The mean over each column of cos φ, sin φ, cos 2φ, sin 2φ and so on: 2·(bands − 1) runs of
    /// `pitch` values, with zeros past the last column.
    pub fn columns(&self, pitch: usize) -> Vec<f32> {
        let step = TAU / f64::from(self.width);
        let half_angles = (1..self.bands).map(|m| m as f64 * step / 2.0);
        let damping: Vec<f64> = half_angles.map(|angle| libm::sin(angle) / angle).collect();
        let mut table = vec![0.0; 2 * damping.len() * pitch];
        for x in 0..self.width as usize {
            let (sin, cos) = libm::sincos(step * (x as f64 + 0.5) - PI);
            let (mut re, mut im) = (1.0, 0.0);
            for (runs, damping) in table.chunks_exact_mut(2 * pitch).zip(&damping) {
                (re, im) = (re * cos - im * sin, re * sin + im * cos);
                runs[x] = (re * damping) as f32;
                runs[pitch + x] = (im * damping) as f32;
            }
        }
        table
    }

    /// For each coefficient, what its moment of row `y` is multiplied by.
    pub fn row(&self, y: u32) -> [f64; basis::MAX_COEFFICIENTS] {
        let extent = PI / f64::from(self.height);
        let steps = (extent / LONGEST_STEP).ceil();
        let half_step = extent / steps / 2.0;
        let mut weights = [0.0; basis::MAX_COEFFICIENTS];
        for step in 0..steps as u32 {
            let middle = extent * f64::from(y) + half_step * f64::from(2 * step + 1);
            for &(node, node_weight) in &self.rule {
                let (sin, cos) = libm::sincos(middle + half_step * node);
                let area = sin * node_weight * half_step * TAU / f64::from(self.width);
                let values = basis::evaluate(DVec3::new(sin, 0.0, cos), self.bands);
                for (i, weight) in weights[..self.bands * self.bands].iter_mut().enumerate() {
                    let (band, order) = band_and_order(i);
                    *weight += values[basis::index(band, order.abs())] * area;
                }
            }
        }
        weights
    }

    /// Which moment a coefficient takes: 0 for the plain sum, or 1 + its run in [`Self::columns`].
    pub fn moment_of(coefficient: usize) -> usize {
        let (_, order) = band_and_order(coefficient);
        2 * order.unsigned_abs() - usize::from(order > 0)
    }

    /// Moves summed coefficients from the pole's frame, whose +Z is up, to shbake's.
    pub fn to_world(coefficients: &[DVec3]) -> Vec<DVec3> {
        rotate::transform(coefficients, DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y))
    }
}

fn band_and_order(coefficient: usize) -> (usize, isize) {
    let band = coefficient.isqrt();
    (band, coefficient as isize - basis::index(band, 0) as isize)
}
