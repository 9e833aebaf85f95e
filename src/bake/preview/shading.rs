//! A white diffuse surface under the bake and under the map itself, and how far the two differ.

use std::f32::consts::{FRAC_1_PI, PI};

use crate::Probe;
use glam::Vec3;
use rayon::prelude::*;

use super::panorama::BruteForce;

const NORMALS: usize = 8192;

pub struct Shading<'a> {
    pub probe: &'a Probe,
    /// A `.sh9` file has no map to compare with.
    pub reference: Option<BruteForce>,
    /// The highest E/π of any normal and channel, by the reference if there is one.
    pub peak: f32,
}

pub struct Figures {
    /// The largest and the root-mean-square [`Shading::error`].
    pub errors: Option<(f32, f32)>,
    /// The share of all normals for which [`Shading::is_negative`].
    pub negative: f32,
}

impl<'a> Shading<'a> {
    pub fn new(probe: &'a Probe, reference: Option<BruteForce>) -> Self {
        let mut shading = Self { probe, reference, peak: 0.0 };
        let peaks = over_the_sphere(|n| shading.exact(n).unwrap_or(shading.baked(n)).max_element());
        // A black map gets the scale of a white one.
        shading.peak = peaks
            .into_iter()
            .reduce(f32::max)
            .filter(|peak| peak.is_normal() && *peak > 0.0)
            .unwrap_or(1.0);
        shading
    }

    /// E/π of the coefficients and the sun.
    pub fn baked(&self, normal: Vec3) -> Vec3 {
        self.probe.irradiance(normal) * FRAC_1_PI
    }

    pub fn exact(&self, normal: Vec3) -> Option<Vec3> {
        self.reference.as_ref().map(|reference| reference.diffuse(normal))
    }

    /// Baked minus exact, in the channel where they differ most, as a share of the peak.
    pub fn error(&self, normal: Vec3) -> Option<f32> {
        let difference = (self.baked(normal) - self.exact(normal)?) / self.peak;
        Some(difference[difference.abs().max_position()])
    }

    /// The sun does not count, as a surface in its shadow has the coefficients alone.
    pub fn is_negative(&self, normal: Vec3) -> bool {
        self.probe.sh.irradiance(normal).min_element() < 0.0
    }

    pub fn figures(&self) -> Figures {
        let errors: Option<Vec<f32>> = over_the_sphere(|n| self.error(n)).into_iter().collect();
        let errors = errors.map(|errors| {
            let squares = || errors.iter().map(|error| error * error);
            (squares().fold(0.0, f32::max).sqrt(), (squares().sum::<f32>() / NORMALS as f32).sqrt())
        });
        let negative = over_the_sphere(|n| f32::from(self.is_negative(n)));
        Figures { errors, negative: negative.iter().sum::<f32>() / NORMALS as f32 }
    }
}

/// Values at evenly spread normals, on a Fibonacci spiral.
fn over_the_sphere<T: Send>(value: impl Fn(Vec3) -> T + Sync) -> Vec<T> {
    let normal = |i: usize| {
        let y = 1.0 - (2 * i + 1) as f32 / NORMALS as f32;
        let (sin, cos) = libm::sincosf(i as f32 * PI * (3.0 - 5f32.sqrt()));
        Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt() + Vec3::Y * y
    };
    (0..NORMALS).into_par_iter().map(|i| value(normal(i))).collect()
}
