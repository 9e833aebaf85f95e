//! Rotations and reflections of coefficients.

use glam::{DMat3, DVec3};

use super::{basis, quadrature};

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
