//! The split-sum table, for GGX with height-correlated Smith masking.
//!
//! Its quadrature runs over the normals that the viewer sees, where the integrand G₂/G₁ stays within 0..1.
//! Those are the half vectors between the stretched view and the points of a spherical cap
//! (Dupuy and Benyoub, 2023).

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use std::f64::consts::PI;

use super::Processor;
use crate::Result;

const RINGS: u32 = 96;
const SPOKES: u32 = 24;

/// With n·v growing to the right and roughness downwards.
pub(crate) fn brdf(on: Processor<'_>, size: u32) -> Result<Vec<[f32; 3]>> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let texels = (size * size) as usize;
        let table = driver.workshop.storage("brdf", 8 * texels as u64);
        for rows in (0..size).step_by(gpu::ROWS as usize) {
            driver.submit("brdf", |encoder| {
                gpu::record(driver.workshop, encoder, &table, size, rows)
            })?;
        }
        return Ok(driver.read(&table, texels)?.into_iter().map(brdf_texel).collect());
    }
    Ok(cpu::brdf(size as usize).iter().copied().map(brdf_texel).collect())
}

/// Each point's height in the cap from 0 to 1, the cosine and sine of its azimuth, and its weight.
fn brdf_points() -> Vec<[f32; 4]> {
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
fn brdf_texel([albedo, bias]: [f32; 2]) -> [f32; 3] {
    [albedo - bias, bias, 1.0 / albedo - 1.0].map(|value| value.max(0.0))
}
