//! Brute-force float64 convolution with GGX lobes: N = V = R, weighted by n·l.

use std::f64::consts::PI;

use rayon::prelude::*;
use shbake::Layout;
use shbake::glam::DVec3;

use super::reference;
use super::sky::{LUMINANCE, Sky, wide};

pub const REAL_MAPS: [&str; 2] = ["spruit_sunrise_1k.hdr", "small_hangar_01_1k.exr"];

/// The direction and the solid angle of a cube's texel.
pub fn patch(size: u32, index: usize) -> (DVec3, f64) {
    reference::centre(Layout::Strip, index as u32 % size, index as u32 / size, size).unwrap()
}

/// ∫ RGB dω.
pub fn light(size: u32, texels: &[[f32; 3]]) -> DVec3 {
    texels.iter().enumerate().map(|(i, &rgb)| wide(rgb) * patch(size, i).1).sum()
}

pub fn convolve(source: &[(DVec3, DVec3, f64)], normal: DVec3, roughness: f32) -> DVec3 {
    let alpha_squared = f64::from(roughness).powi(4);
    let (mut sum, mut total) = (DVec3::ZERO, 0.0);
    for &(rgb, direction, area) in source {
        let cos = normal.dot(direction);
        if cos > 0.0 {
            let root = (1.0 + cos) / 2.0 * (alpha_squared - 1.0) + 1.0;
            let weight = alpha_squared / (PI * root * root) * cos * area;
            (sum, total) = (sum + rgb * weight, total + weight);
        }
    }
    sum / total
}

/// Exact values at some texels of one mip, each with the number of texels that it stands for.
pub struct Expected(Vec<(usize, f64, DVec3)>);

impl Expected {
    /// Texels around the brightest light, which hold most of the square sum, are taken densely.
    /// `to_source` turns the cube's directions into the sky's.
    pub fn new(
        sky: &Sky,
        size: u32,
        roughness: f32,
        to_source: impl Fn(DVec3) -> DVec3 + Sync,
    ) -> Self {
        let source: Vec<_> = sky.each().collect();
        let brightest =
            source.iter().max_by(|a, b| LUMINANCE.dot(a.0).total_cmp(&LUMINANCE.dot(b.0)));
        let (brightest, near) = (brightest.unwrap().1, 5.0 * f64::from(roughness).powi(2));
        let normal = |i: usize| to_source(patch(size, i).0);
        let groups: (Vec<_>, Vec<_>) =
            (0..6 * (size * size) as usize).partition(|&i| normal(i).distance(brightest) < near);
        let chosen = [groups.0, groups.1].into_iter().flat_map(|mut group| {
            fastrand::Rng::with_seed(9).shuffle(&mut group);
            let weight = (group.len() as f64 / 200.0).max(1.0);
            group.into_iter().take(200).map(move |i| (i, weight))
        });
        let chosen: Vec<_> = chosen.collect();
        Self(
            chosen
                .into_par_iter()
                .map(|(i, weight)| (i, weight, convolve(&source, normal(i), roughness)))
                .collect(),
        )
    }

    pub fn relative_rms_error(&self, texels: &[[f32; 3]]) -> f64 {
        let squares = |of: &dyn Fn(usize, DVec3) -> DVec3| -> f64 {
            self.0.iter().map(|&(i, weight, exact)| weight * of(i, exact).length_squared()).sum()
        };
        (squares(&|i, exact| wide(texels[i]) - exact) / squares(&|_, exact| exact)).sqrt()
    }
}
