//! Spherical harmonics as values. Nothing here knows of files or devices.

mod arithmetic;
pub(crate) mod basis;
mod lights;
mod minimum;
pub(crate) mod quadrature;
mod ringing;
pub(crate) mod rotate;

use std::f64::consts::PI;

use glam::{DVec3, Vec3};

use crate::{Error, Result};

pub use ringing::Window;

/// The most bands that a set of coefficients can have.
pub const MAX_BANDS: usize = 8;

/// RGB radiance as real spherical harmonics: linear Rec.709, right-handed with +Y up, without the
/// Condon-Shortley sign, at index l² + l + m.
///
/// ```
/// use shbake::Sh;
///
/// let sky = Sh::ambient([0.1, 0.2, 0.4], 3)?;
/// let lamp = Sh::directional_light([1.0, 0.0, 0.0], [3.0, 3.0, 3.0], 3)?;
/// let light = (sky + lamp * 0.5).rotated([90.0, 0.0, 0.0]);
/// assert!(light.irradiance([0.0, 0.0, -1.0]).x > light.irradiance([1.0, 0.0, 0.0]).x);
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Sh {
    coefficients: Vec<[f32; 3]>,
}

impl Sh {
    /// Wraps 1, 4, 9, … or 64 RGB radiance coefficients.
    pub fn from_coefficients(coefficients: &[[f32; 3]]) -> Result<Self> {
        let count = coefficients.len();
        let bands = count.isqrt();
        if bands * bands != count || !(1..=MAX_BANDS).contains(&bands) {
            return Err(Error::invalid(format!(
                "{count} coefficients are no whole number of bands; give 1, 4, 9, 16, 25, 36, 49 or 64"
            )));
        }
        Ok(Self { coefficients: coefficients.to_vec() })
    }

    pub(crate) fn from_f64(coefficients: &[DVec3]) -> Self {
        Self { coefficients: coefficients.iter().map(|c| c.as_vec3().to_array()).collect() }
    }

    pub(crate) fn to_f64(&self) -> Vec<DVec3> {
        self.coefficients.iter().map(|&c| Vec3::from(c).as_dvec3()).collect()
    }

    /// The number of bands: 3 for SH9.
    pub fn bands(&self) -> usize {
        self.coefficients.len().isqrt()
    }

    /// The RGB radiance coefficients, `bands()²` of them.
    pub fn coefficients(&self) -> &[[f32; 3]] {
        &self.coefficients
    }

    /// The same light with higher bands dropped, or with zeros for the bands that it lacks.
    pub fn with_bands(&self, bands: usize) -> Result<Self> {
        check_bands(bands)?;
        let mut coefficients = self.coefficients.clone();
        coefficients.resize(bands * bands, [0.0; 3]);
        Ok(Self { coefficients })
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.coefficients.as_flattened().iter().all(|value| value.is_finite())
    }

    /// The radiance that arrives from `direction`, which need not have unit length.
    pub fn radiance(&self, direction: impl Into<[f32; 3]>) -> Vec3 {
        self.evaluate(direction.into(), |_| 1.0)
    }

    /// The irradiance E on a surface with this normal. A diffuse surface shows albedo × E/π.
    pub fn irradiance(&self, normal: impl Into<[f32; 3]>) -> Vec3 {
        self.evaluate(normal.into(), |band| PI * basis::COSINE_LOBE[band])
    }

    fn evaluate(&self, direction: [f32; 3], band_scale: impl Fn(usize) -> f64) -> Vec3 {
        let values = basis::evaluate(unit(direction), self.bands());
        let terms = self.coefficients.iter().zip(values).enumerate();
        terms
            .map(|(i, (&c, value))| Vec3::from(c).as_dvec3() * (value * band_scale(i.isqrt())))
            .sum::<DVec3>()
            .as_vec3()
    }
}

pub(crate) fn check_bands(bands: usize) -> Result<()> {
    if (1..=MAX_BANDS).contains(&bands) {
        return Ok(());
    }
    Err(Error::invalid(format!("{bands} bands are out of range; choose 1 to {MAX_BANDS}")))
}

/// A caller's direction at unit length. One without a length counts as up.
fn unit(direction: impl Into<[f32; 3]>) -> DVec3 {
    Vec3::from(direction.into()).as_dvec3().normalize_or(DVec3::Y)
}
