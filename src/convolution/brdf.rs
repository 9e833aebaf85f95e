//! The quadrature behind the split-sum table, for GGX with height-correlated Smith masking.
//!
//! It runs over the normals that the viewer sees, where the integrand G₂/G₁ stays within 0..1.
//! Those are the half vectors between the stretched view and the points of a spherical cap
//! (Dupuy and Benyoub, 2023).

use std::f64::consts::PI;

pub(crate) const BRDF_SIZE: u32 = 128;

const RINGS: u32 = 96;
const SPOKES: u32 = 24;

/// Each point's height in the cap from 0 to 1, the cosine and sine of its azimuth, and its weight.
pub(crate) fn brdf_points() -> Vec<[f32; 4]> {
    let point = |i: u32| {
        // The lobe's tail is at the cap's rim, so the rings crowd there. Half a turn is enough, as
        // the lobe is symmetric.
        let t = (f64::from(i / SPOKES) + 0.5) / f64::from(RINGS);
        let (sin, cos) = libm::sincos(PI * (f64::from(i % SPOKES) + 0.5) / f64::from(SPOKES));
        [t * t, cos, sin, 2.0 * t / f64::from(RINGS * SPOKES)].map(|value| value as f32)
    };
    (0..RINGS * SPOKES).map(point).collect()
}

/// F₀'s scale, its bias, and what multiple scattering adds, from the directional albedo and its
/// part under Schlick's (1 − v·h)⁵.
pub(crate) fn brdf_texel([albedo, bias]: [f32; 2]) -> [f32; 3] {
    [albedo - bias, bias, 1.0 / albedo - 1.0].map(|value| value.max(0.0))
}
