//! The split-sum table against an integral over half vectors, which shares no step with shbake's.

use std::f64::consts::{FRAC_PI_2, PI};

use shbake::Layout;
use shbake::glam::DVec3;
use shbake::ibl::Part;

use super::convolution::bake;
use crate::support::backends::{Way, every_way};
use crate::support::sky::{Sky, wide};
use crate::support::{Outcome, Trial};

pub fn all() -> Vec<Trial> {
    every_way![matches_numerical_integration]
}

/// With tan θ = α tan ψ, the distribution D cos θ dω is sin 2ψ dψ dφ / 2π.
fn integrate(cos_v: f64, roughness: f64) -> DVec3 {
    const RINGS: u32 = 3000;
    const SPOKES: u32 = 200;
    let (alpha, v) = (roughness * roughness, DVec3::new((1.0 - cos_v * cos_v).sqrt(), 0.0, cos_v));
    let lambda = |cos: f64| ((1.0 + alpha * alpha * (1.0 / (cos * cos) - 1.0)).sqrt() - 1.0) / 2.0;
    let spokes: Vec<_> =
        (0..SPOKES).map(|j| (PI * (f64::from(j) + 0.5) / f64::from(SPOKES)).sin_cos()).collect();
    let (mut scale, mut bias) = (0.0, 0.0);
    for ring in 0..RINGS {
        let psi = FRAC_PI_2 * (f64::from(ring) + 0.5) / f64::from(RINGS);
        let (sin, cos) = (alpha * psi.tan()).atan().sin_cos();
        let share = (2.0 * psi).sin() * FRAC_PI_2 / f64::from(RINGS * SPOKES);
        for h in spokes.iter().map(|&(y, x)| DVec3::new(sin * x, sin * y, cos)) {
            let cos_l = 2.0 * v.dot(h) * h.z - cos_v;
            if cos_l > 0.0 {
                let weight =
                    share * v.dot(h) / (h.z * cos_v * (1.0 + lambda(cos_v) + lambda(cos_l)));
                let schlick = (1.0 - v.dot(h)).powi(5);
                (scale, bias) = (scale + weight * (1.0 - schlick), bias + weight * schlick);
            }
        }
    }
    DVec3::new(scale, bias, 1.0 / (scale + bias) - 1.0)
}

fn matches_numerical_integration(way: Way) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 1, |_| DVec3::ONE);
    let table = bake(way, &sky.environment(), |options| options.parts = Some(vec![Part::Brdf]))
        .brdf
        .unwrap();
    let steps = [0, 1, 5, 15, 35, 64, 90, 115, 127];
    let centre = |i: u32| (f64::from(i) + 0.5) / f64::from(table.size);
    let errors = steps.into_iter().flat_map(|y| steps.map(|x| (x, y))).map(|(x, y)| {
        let found = wide(table.texels[(y * table.size + x) as usize]);
        ((found - integrate(centre(x), centre(y))).abs().max_element(), x, y)
    });
    let worst = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("the BRDF table is off by at most {worst:?}");
    assert!(worst.0 <= 1e-3);
    Ok(())
}
