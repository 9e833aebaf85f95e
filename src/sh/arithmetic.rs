//! Sums, scales, blends and convolutions. Where two sets differ in bands, the missing ones are zero.

use std::ops::{Add, AddAssign, Mul, MulAssign, Sub};

use glam::Vec3;

use super::Sh;

impl Sh {
    /// The light with each colour channel multiplied by its own factor.
    #[must_use]
    pub fn tinted(&self, rgb: impl Into<[f32; 3]>) -> Self {
        let tint = Vec3::from(rgb.into());
        let coefficients = self.coefficients.iter().map(|&c| (Vec3::from(c) * tint).to_array());
        Self { coefficients: coefficients.collect() }
    }

    /// The linear blend that is `self` at `t` = 0 and `other` at `t` = 1.
    #[must_use]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        self * (1.0 - t) + other * t
    }

    /// The light blurred by a kernel that is symmetric about its axis. `kernel[l]` multiplies band
    /// l, and bands past its end become zero.
    ///
    /// For a kernel h(cos θ), that factor is 2π ∫ h(t)·Pₗ(t) dt over −1..1. The cosine lobe that
    /// turns radiance into E/π is `[1.0, 2.0 / 3.0, 0.25]`.
    #[must_use]
    pub fn convolved(&self, kernel: &[f32]) -> Self {
        self.scaled_by_band(|band| kernel.get(band).map_or(0.0, |&factor| f64::from(factor)))
    }

    pub(crate) fn scaled_by_band(&self, factor: impl Fn(usize) -> f64) -> Self {
        let scaled = |(i, rgb): (usize, &[f32; 3])| {
            let factor = factor(i.isqrt());
            rgb.map(|value| (f64::from(value) * factor) as f32)
        };
        Self { coefficients: self.coefficients.iter().enumerate().map(scaled).collect() }
    }
}

impl AddAssign<&Sh> for Sh {
    fn add_assign(&mut self, other: &Sh) {
        let count = self.coefficients.len().max(other.coefficients.len());
        self.coefficients.resize(count, [0.0; 3]);
        let sums = self.coefficients.as_flattened_mut();
        for (sum, value) in sums.iter_mut().zip(other.coefficients.as_flattened()) {
            *sum += value;
        }
    }
}

impl Add for Sh {
    type Output = Sh;

    fn add(mut self, other: Sh) -> Sh {
        self += &other;
        self
    }
}

impl Add for &Sh {
    type Output = Sh;

    fn add(self, other: &Sh) -> Sh {
        let mut sum = self.clone();
        sum += other;
        sum
    }
}

impl Sub for Sh {
    type Output = Sh;

    fn sub(self, other: Sh) -> Sh {
        self + other * -1.0
    }
}

impl Sub for &Sh {
    type Output = Sh;

    fn sub(self, other: &Sh) -> Sh {
        self + &(other * -1.0)
    }
}

impl MulAssign<f32> for Sh {
    fn mul_assign(&mut self, factor: f32) {
        for value in self.coefficients.as_flattened_mut() {
            *value *= factor;
        }
    }
}

impl Mul<f32> for Sh {
    type Output = Sh;

    fn mul(mut self, factor: f32) -> Sh {
        self *= factor;
        self
    }
}

impl Mul<f32> for &Sh {
    type Output = Sh;

    fn mul(self, factor: f32) -> Sh {
        self.clone() * factor
    }
}
