//! Analytic lights as coefficients, and what the linear band tells about a light.

use std::f64::consts::PI;

use glam::{DVec3, Vec3};

use super::basis::{self, COSINE_LOBE};
use super::{Sh, check_bands, unit};
use crate::color::{LUMINANCE, within_gamut};
use crate::{Error, Light, Result};

impl Sh {
    /// The same radiance from every direction.
    pub fn ambient(radiance: impl Into<[f32; 3]>, bands: usize) -> Result<Self> {
        Self::zonal(DVec3::Y, radiance.into(), bands, |band| if band == 0 { 4.0 * PI } else { 0.0 })
    }

    /// A light from one direction, which gives `irradiance` to a surface that faces it.
    pub fn directional_light(
        direction: impl Into<[f32; 3]>,
        irradiance: impl Into<[f32; 3]>,
        bands: usize,
    ) -> Result<Self> {
        Self::zonal(unit(direction), irradiance.into(), bands, |_| 1.0)
    }

    /// Constant `radiance` within 0 to 180 degrees of `direction`, and none outside.
    pub fn cone_light(
        direction: impl Into<[f32; 3]>,
        angular_radius_degrees: f32,
        radiance: impl Into<[f32; 3]>,
        bands: usize,
    ) -> Result<Self> {
        if !(0.0..=180.0).contains(&angular_radius_degrees) {
            return Err(Error::invalid(format!(
                "a cone's radius is 0 to 180 degrees, not {angular_radius_degrees}"
            )));
        }
        // ∫ Pₗ from t to 1 is (Pₗ₋₁(t) − Pₗ₊₁(t)) / (2l + 1), with P₋₁ = 1.
        let t = libm::cos(f64::from(angular_radius_degrees).to_radians());
        Self::zonal(unit(direction), radiance.into(), bands, |band| {
            let difference = legendre(band.saturating_sub(1), t) - legendre(band + 1, t);
            2.0 * PI * difference / (2 * band + 1) as f64
        })
    }

    /// Light that is symmetric about `axis`, with `profile(l)` = 2π ∫ L(t)·Pₗ(t) dt.
    fn zonal(
        axis: DVec3,
        rgb: [f32; 3],
        bands: usize,
        profile: impl Fn(usize) -> f64,
    ) -> Result<Self> {
        check_bands(bands)?;
        let values = basis::evaluate(axis, bands);
        let coefficient = |i: usize| Vec3::from(rgb).as_dvec3() * (values[i] * profile(i.isqrt()));
        Ok(Self::from_f64(&(0..bands * bands).map(coefficient).collect::<Vec<_>>()))
    }

    /// The directional light that, with some ambient light, best explains the irradiance.
    ///
    /// It points along the linear band's luminance, and its colour is a least-squares fit. There is
    /// none where the light has no such direction, as under a constant sky.
    pub fn dominant_light(&self) -> Option<Light> {
        let c = self.to_f64();
        let linear =
            DVec3::from_array([3, 1, 2].map(|i| c.get(i).map_or(0.0, |c| c.dot(LUMINANCE))));
        if linear.length() <= 1e-6 * c[0].dot(LUMINANCE).abs() {
            return None;
        }
        let direction = linear.try_normalize()?;
        let values = basis::evaluate(direction, self.bands());
        let (mut overlap, mut norm) = (DVec3::ZERO, 0.0);
        for i in 1..c.len() {
            let weight = COSINE_LOBE[i.isqrt()] * COSINE_LOBE[i.isqrt()] * values[i];
            overlap += c[i] * weight;
            norm += values[i] * weight;
        }
        Some(Light::new(direction.as_vec3(), within_gamut(overlap / norm).as_vec3()))
    }

    /// Irradiance from bands 0 and 1 alone, by the non-linear fit of Graham Hazel (Geomerics, 2015).
    ///
    /// It keeps the mean, is never negative, and is exact at the peak of a lone light, where two
    /// linear bands give three quarters.
    pub fn irradiance_l1_nonlinear(&self, normal: impl Into<[f32; 3]>) -> Vec3 {
        let normal = unit(normal);
        let k = basis::polynomial_factors();
        let channel = |channel: usize| {
            let c = |i: usize| self.coefficients.get(i).map_or(0.0, |c| f64::from(c[channel]));
            if c(0) <= 0.0 {
                return 0.0;
            }
            // The mean direction of the light: its length is 0 for ambient and 1 for a lone light.
            let mean = DVec3::new(c(3), c(1), c(2)) * (k[0] / (k[1] * c(0)));
            let focus = mean.length().min(1.0);
            let facing = (0.5 + 0.5 * mean.normalize_or_zero().dot(normal)).max(0.0);
            let power = 1.0 + 2.0 * focus;
            let floor = (1.0 - focus) / (1.0 + focus);
            let shape = floor + (1.0 - floor) * (power + 1.0) * libm::pow(facing, power);
            (PI * k[0] * c(0) * shape) as f32
        };
        Vec3::from([0, 1, 2].map(channel))
    }
}

fn legendre(degree: usize, t: f64) -> f64 {
    let step =
        |(p, before): (f64, f64), k: f64| (((2.0 * k + 1.0) * t * p - k * before) / (k + 1.0), p);
    (0..degree).map(|k| k as f64).fold((1.0, 0.0), step).0
}
