//! Rotations and reflections of coefficients.

use glam::{DMat3, DQuat, DVec3, DVec4, Vec4};

use super::{Sh, basis, quadrature};

impl Sh {
    /// The light after the environment has turned by Ry(yaw)·Rx(pitch)·Rz(roll), in degrees and
    /// right-handed: a yaw of 90 moves a light from +X to −Z. Exact at every band.
    #[must_use]
    pub fn rotated(&self, yaw_pitch_roll: impl Into<[f32; 3]>) -> Self {
        self.transformed(&Rotation::new(euler(yaw_pitch_roll.into()), self.bands()))
    }

    /// The light after the environment has turned by the quaternion (x, y, z, w), which need not
    /// have unit length.
    #[must_use]
    pub fn rotated_by_quaternion(&self, quaternion: impl Into<[f32; 4]>) -> Self {
        let unit = Vec4::from(quaternion.into()).as_dvec4().normalize_or(DVec4::W);
        self.transformed(&Rotation::new(DMat3::from_quat(DQuat::from_vec4(unit)), self.bands()))
    }

    pub(crate) fn transformed(&self, rotation: &Rotation) -> Self {
        Self::from_f64(&rotation.apply(&self.to_f64()))
    }
}

/// Ry(yaw)·Rx(pitch)·Rz(roll). glam's constructors take their sines from the platform.
pub(crate) fn euler(degrees: [f32; 3]) -> DMat3 {
    let about = |axis: DVec3, degrees: f32| {
        let (sin, cos) = libm::sincos((f64::from(degrees) % 360.0).to_radians());
        let (sin, cos) = (snap(sin), snap(cos));
        let turn = |v: DVec3| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1.0 - cos));
        DMat3::from_cols(turn(DVec3::X), turn(DVec3::Y), turn(DVec3::Z))
    };
    about(DVec3::Y, degrees[0]) * about(DVec3::X, degrees[1]) * about(DVec3::Z, degrees[2])
}

/// Rounds away float64 noise, so that quarter turns and swapped axes keep zeros at zero.
fn snap(value: f64) -> f64 {
    const STEPS: f64 = (1_u64 << 40) as f64;
    (value * STEPS).round() / STEPS
}

/// [`transform`] for one matrix, worked out once to serve many probes.
pub(crate) struct Rotation {
    /// For each order m, what the coefficient (l, m) of every band l turns into.
    columns: Vec<Vec<f64>>,
}

impl Rotation {
    pub fn new(matrix: DMat3, bands: usize) -> Self {
        // Bands do not mix, so one transform carries a unit coefficient in each of them.
        let column = |offset: usize| {
            let is_set = |i: usize| i - i.isqrt().pow(2) == offset;
            let units: Vec<_> =
                (0..bands * bands).map(|i| DVec3::splat(f64::from(is_set(i)))).collect();
            transform(&units, matrix).iter().map(|moved| snap(moved.x)).collect()
        };
        Self { columns: (0..2 * bands - 1).map(column).collect() }
    }

    pub fn apply(&self, coefficients: &[DVec3]) -> Vec<DVec3> {
        let moved = |i: usize| {
            let band = &coefficients[i.isqrt().pow(2)..(i.isqrt() + 1).pow(2)];
            band.iter().zip(&self.columns).map(|(&c, column)| c * column[i]).sum()
        };
        (0..coefficients.len()).map(moved).collect()
    }
}

/// The coefficients of the light after each direction d has moved to `matrix`·d.
///
/// An orthogonal matrix keeps every band to itself, so projecting the moved function again with
/// an exact quadrature loses nothing.
pub(crate) fn transform(coefficients: &[DVec3], matrix: DMat3) -> Vec<DVec3> {
    let bands = coefficients.len().isqrt();
    let mut moved = vec![DVec3::ZERO; coefficients.len()];
    for (direction, solid_angle) in quadrature::sphere(bands) {
        let before = basis::evaluate(direction, bands);
        let after = basis::evaluate(matrix * direction, bands);
        for band in 0..bands {
            let indices = band * band..(band + 1) * (band + 1);
            let radiance: DVec3 = indices.clone().map(|i| coefficients[i] * before[i]).sum();
            for i in indices {
                moved[i] += radiance * (after[i] * solid_angle);
            }
        }
    }
    moved
}
