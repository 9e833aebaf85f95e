//! How a map's texels are turned into luminance, direction and solid angle.
//!
//! A texel's *key* is the bits of its luminance, which order as the luminances do. Its *weight* is
//! its solid angle as an integer, so that sums of weights are exact in any order. Its *position* is
//! `y × width + x`.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};

use crate::color::LUMINANCE;
use crate::sphere::{Mapping, Projection};

/// The weight of a texel of mean size. No layout's texel is four times that.
const MEAN_WEIGHT: f64 = (1 << 24) as f64;

pub(crate) struct Meter {
    pub mapping: Mapping,
    pub to_rec709: DMat3,
    /// The luminance of each of the map's own primaries.
    pub luminance: [f32; 3],
    pub weight_per_steradian: f32,
    /// cos φ and sin φ of a panorama's columns. Otherwise empty.
    pub columns: [Vec<f32>; 2],
    /// sin θ, cos θ, a texel's solid angle and a spare for each of a panorama's rows.
    pub rows: Vec<[f32; 4]>,
}

impl Meter {
    pub fn new(mapping: Mapping, to_rec709: DMat3) -> Self {
        let (width, height) = match mapping.projection {
            Projection::Panorama => (mapping.width, mapping.height),
            _ => (0, 0),
        };
        let column = |x: u32| {
            let (sin, cos) = libm::sincos(TAU * (f64::from(x) + 0.5) / f64::from(width) - PI);
            (cos as f32, sin as f32)
        };
        let row = |y: u32| {
            let (sin, cos) = libm::sincos(PI * (f64::from(y) + 0.5) / f64::from(height));
            [sin, cos, mapping.solid_angle(0, y), 0.0].map(|value| value as f32)
        };
        let columns: (Vec<_>, Vec<_>) = (0..width).map(column).unzip();
        Self {
            mapping,
            to_rec709,
            luminance: (to_rec709.transpose() * LUMINANCE).as_vec3().to_array(),
            weight_per_steradian: (MEAN_WEIGHT * mapping.texel_count() as f64 / (4.0 * PI)) as f32,
            columns: columns.into(),
            rows: (0..height).map(row).collect(),
        }
    }

    /// Wide primaries can give a negative luminance, which counts as black.
    #[inline(always)]
    pub fn luminance_of(&self, [r, g, b]: [f32; 3]) -> f32 {
        let [red, green, blue] = self.luminance;
        let luminance = r * red + (g * green + b * blue);
        f32::from_bits((luminance.to_bits() as i32).clamp(0, f32::MAX.to_bits() as i32) as u32)
    }

    #[inline(always)]
    pub fn weight_of(&self, solid_angle: f32) -> u32 {
        ((solid_angle * self.weight_per_steradian) as i32).max(1) as u32
    }

    pub fn direction_of(&self, position: u32) -> DVec3 {
        let (x, y) = (position % self.mapping.width, position / self.mapping.width);
        let Some(&[sin, cos, ..]) = self.rows.get(y as usize) else {
            return self.mapping.direction(x, y);
        };
        let [along, across] = [0, 1].map(|table| self.columns[table][x as usize]);
        glam::Vec3::new(sin * along, cos, sin * across).as_dvec3()
    }

    /// The angle across a texel of mean size.
    pub fn texel_side(&self) -> f64 {
        (4.0 * PI / self.mapping.texel_count() as f64).sqrt()
    }
}
