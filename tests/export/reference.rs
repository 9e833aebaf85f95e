//! Float64 references that share no code with the crate, and the light that the tests use.

use std::f64::consts::PI;

use fastrand::Rng;
use serde_json::Value;
use shbake::glam::{DVec3, Vec3};
use shbake::write::{Convention, Export, Format};
use shbake::{Layout, Light, Lighting, Probe, Sh, Shape};

pub type Rows = Vec<DVec3>;

/// A real spherical harmonic from spherical coordinates and Rodrigues' formula, term by term.
pub fn harmonic(index: usize, d: DVec3) -> f64 {
    let l = index.isqrt() as i32;
    let order = index as i32 - l * l - l;
    let m = order.abs();
    let factorial = |n: i32| (1..=n).map(f64::from).product::<f64>();
    let term = |k: i32| {
        (-1_f64).powi(k) * factorial(2 * l - 2 * k) * d.z.powi(l - 2 * k - m)
            / (factorial(k) * factorial(l - k) * factorial(l - 2 * k - m))
    };
    let legendre =
        d.x.hypot(d.y).powi(m) * (0..=(l - m) / 2).map(term).sum::<f64>() / 2_f64.powi(l);
    let norm = (f64::from(2 * l + 1) / (4.0 * PI) * factorial(l - m) / factorial(l + m)).sqrt();
    let azimuth = f64::from(m) * d.y.atan2(d.x);
    let around = if order < 0 { azimuth.sin() } else { azimuth.cos() };
    norm * legendre * around * if m == 0 { 1.0 } else { 2_f64.sqrt() }
}

/// Σ row × harmonic.
pub fn series(rows: &[DVec3], d: DVec3) -> DVec3 {
    rows.iter().enumerate().map(|(i, &row)| row * harmonic(i, d)).sum()
}

/// E/π from radiance coefficients.
pub fn diffuse(radiance: &[DVec3], normal: DVec3) -> DVec3 {
    let lobe = [1.0, 2.0 / 3.0, 1.0 / 4.0, 0.0, -1.0 / 24.0, 0.0, 1.0 / 64.0, 0.0];
    let rows: Rows = radiance.iter().enumerate().map(|(i, &c)| c * lobe[i.isqrt()]).collect();
    series(&rows, normal)
}

/// Evenly spread unit vectors.
pub fn directions(count: usize) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |i| {
        let z = 1.0 - (2 * i + 1) as f64 / count as f64;
        let (sin, cos) = (i as f64 * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        DVec3::new(cos, sin, 0.0) * (1.0 - z * z).sqrt() + DVec3::Z * z
    })
}

pub fn rows(sh: &Sh) -> Rows {
    widen(sh.coefficients())
}

pub fn widen(rows: &[[f32; 3]]) -> Rows {
    rows.iter().map(|&row| Vec3::from(row).as_dvec3()).collect()
}

pub fn vector(json: &Value) -> DVec3 {
    DVec3::from_array(serde_json::from_value(json.clone()).expect("three numbers"))
}

pub fn json_rows(json: &Value) -> Rows {
    json.as_array().expect("rows").iter().map(vector).collect()
}

/// The largest difference, over the largest expected value.
pub fn difference(actual: &[DVec3], expected: &[DVec3]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    assert!(actual.iter().all(|row| row.is_finite()), "{actual:?}");
    let largest = |values: Rows| values.iter().map(|v| v.abs().max_element()).fold(0.0, f64::max);
    largest(actual.iter().zip(expected).map(|(a, e)| a - e).collect()) / largest(expected.to_vec())
}

#[track_caller]
pub fn assert_close(actual: &[DVec3], expected: &[DVec3], tolerance: f64, what: &str) {
    let error = difference(actual, expected);
    assert!(error <= tolerance, "{what}: off by {error:e}\n{actual:?}\nis not\n{expected:?}");
}

pub fn random_direction(rng: &mut Rng) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5).normalize()
}

/// A few coloured lights over a dim sky, so that no two coefficients are alike.
pub fn random_sh(seed: u64, bands: usize) -> Sh {
    let rng = &mut Rng::with_seed(seed);
    let mut sum = vec![DVec3::ZERO; bands * bands];
    sum[0] = DVec3::splat(0.02);
    for strength in [2.0, 0.4, 0.1] {
        let direction = random_direction(rng);
        let color = (DVec3::new(rng.f64(), rng.f64(), rng.f64()) + 0.2) * strength;
        sum.iter_mut().enumerate().for_each(|(i, c)| *c += color * harmonic(i, direction));
    }
    let narrowed: Vec<_> = sum.iter().map(|c| c.as_vec3().to_array()).collect();
    Sh::from_coefficients(&narrowed).unwrap()
}

pub fn sun() -> Light {
    let mut sun = Light::new([0.48, 0.6, -0.64], [8.0, 4.0, 2.0]);
    sun.angular_radius_degrees = 0.5;
    sun
}

/// Random probes. The first has [`sun`], and none was found for the others.
pub fn lighting(bands: usize, probes: u64, layout: Layout) -> Lighting {
    let mut lighting = Lighting::new(random_sh(0, bands), Shape::new(layout, 64, 32));
    lighting.probes.extend((1..probes).map(|seed| Probe::new(random_sh(seed, bands))));
    lighting.probes[0].sun = Some(sun());
    lighting.sun_extracted = true;
    lighting
}

pub fn to_text(export: &Export, lighting: &Lighting) -> String {
    String::from_utf8(export.to_bytes(lighting).unwrap()).unwrap()
}

pub fn to_json(convention: impl Into<Convention>, lighting: &Lighting) -> Value {
    let text = to_text(&Export::new(Format::Json).convention(convention), lighting);
    serde_json::from_str(&text).unwrap()
}
