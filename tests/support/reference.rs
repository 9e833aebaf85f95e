//! A plain float64 projection, written from the conventions and sharing no code with shbake.

use std::f64::consts::{PI, TAU};

use shbake::glam::{DVec3, Vec3};
use shbake::{Baked, Layout};

use super::scene::Grid;

/// The largest difference, as a share of the first coefficient's largest channel.
pub fn error(actual: &[DVec3], expected: &[DVec3]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    assert!(actual.iter().all(|c| c.is_finite()));
    let differences = actual.iter().zip(expected).map(|(a, e)| (*a - *e).abs().max_element());
    differences.fold(0.0, f64::max) / expected[0].max_element()
}

pub fn assert_within_1e5(baked: &Baked, expected: &[DVec3], case: impl std::fmt::Debug) {
    let actual: Vec<_> =
        baked.sh().coefficients().iter().map(|&c| Vec3::from(c).as_dvec3()).collect();
    let error = error(&actual, expected);
    assert!(error <= 1e-5, "{case:?}: off by {error:e}\n{actual:?}\n{expected:?}");
}

/// Basis function `index` by the explicit sum for the associated Legendre function.
pub fn basis(index: usize, d: DVec3) -> f64 {
    let factorial = |n: i32| (1..=n).map(f64::from).product::<f64>();
    let l = index.isqrt() as i32;
    let signed_m = index as i32 - l * l - l;
    let m = signed_m.abs();
    let term = |k: i32| {
        let size =
            factorial(2 * l - 2 * k) / (factorial(k) * factorial(l - k) * factorial(l - 2 * k - m));
        (-1f64).powi(k) * size * d.z.powi(l - 2 * k - m)
    };
    let legendre = d.x.hypot(d.y).powi(m) * (0..=(l - m) / 2).map(term).sum::<f64>() / 2f64.powi(l);
    let scale = (f64::from(2 * l + 1) / (4.0 * PI) * factorial(l - m) / factorial(l + m)).sqrt();
    let angle = f64::from(m) * d.y.atan2(d.x);
    let around = match signed_m {
        0 => 1.0,
        1.. => 2f64.sqrt() * angle.cos(),
        _ => 2f64.sqrt() * angle.sin(),
    };
    scale * legendre * around
}

/// Directions and solid angles that integrate over a panorama's texel, by Simpson's rule.
pub fn panorama_texel(x: u32, y: u32, width: u32, height: u32) -> Vec<(DVec3, f64)> {
    let simpson = |start: f64, length: f64| {
        let steps = 2 * (length / 0.03).ceil() as u32;
        let step = length / f64::from(steps);
        (0..=steps).map(move |i| {
            let weight = if i == 0 || i == steps { 1.0 } else { f64::from(2 + 2 * (i % 2)) };
            (start + step * f64::from(i), weight * step / 3.0)
        })
    };
    let (across, down) = (TAU / f64::from(width), PI / f64::from(height));
    let along_row = |(theta, height): (f64, f64)| {
        simpson(across * f64::from(x) - PI, across).map(move |(phi, width)| {
            let d = DVec3::new(theta.sin() * phi.cos(), theta.cos(), theta.sin() * phi.sin());
            (d, width * height * theta.sin())
        })
    };
    simpson(down * f64::from(y), down).flat_map(along_row).collect()
}

/// The centre and solid angle of a texel of a vertical strip or a square layout, if it is used.
pub fn centre(layout: Layout, x: u32, y: u32, size: u32) -> Option<(DVec3, f64)> {
    let side = 2.0 / f64::from(size);
    let (u, v) = ((f64::from(x) + 0.5) * side - 1.0, (f64::from(y % size) + 0.5) * side - 1.0);
    let r = u.hypot(v);
    let on_disc = |theta: f64, z: f64| {
        DVec3::new(u, -v, 0.0).normalize_or_zero() * theta.sin() + DVec3::Z * z
    };
    match layout {
        Layout::Strip => {
            let faces = [
                [1.0, -v, -u],
                [-1.0, -v, u],
                [u, 1.0, v],
                [u, -1.0, -v],
                [u, -v, 1.0],
                [-u, -v, -1.0],
            ];
            let corner = |i: f64, j: f64| {
                DVec3::new(u + i * side / 2.0, v + j * side / 2.0, 1.0).normalize()
            };
            let triangle = |a: DVec3, b: DVec3, c: DVec3| {
                2.0 * a.dot(b.cross(c)).abs().atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
            };
            let (first, last) = (corner(-1.0, -1.0), corner(1.0, 1.0));
            let solid_angle =
                triangle(first, corner(1.0, -1.0), last) + triangle(first, corner(-1.0, 1.0), last);
            Some((DVec3::from(faces[(y / size) as usize]).normalize(), solid_angle))
        }
        Layout::Octahedral => {
            let grid = Grid::new(layout, size, size);
            Some((grid.centre(x, y)?, grid.solid_angle(x, y)))
        }
        _ if r > 1.0 => None,
        Layout::Angular => {
            Some((on_disc(PI * r, -(PI * r).cos()), if r == 0.0 { PI } else { (PI * r).sin() / r }))
        }
        Layout::MirrorBall => Some((on_disc(2.0 * r.asin(), (2.0 * r.asin()).cos()), 1.0)),
        _ => panic!("no reference for {layout}"),
    }
}

pub fn project(layout: Layout, width: u32, texels: &[[f32; 3]], bands: usize) -> Vec<DVec3> {
    let height = texels.len() as u32 / width;
    let mut coefficients = vec![DVec3::ZERO; bands * bands];
    let mut covered = 0.0;
    for (i, &texel) in (0..).zip(texels) {
        let (x, y) = (i % width, i / width);
        let points = match layout {
            Layout::Panorama if texel == [0.0; 3] => continue,
            Layout::Panorama => panorama_texel(x, y, width, height),
            _ => centre(layout, x, y, width).into_iter().collect(),
        };
        for (direction, solid_angle) in points {
            covered += solid_angle;
            for (index, coefficient) in coefficients.iter_mut().enumerate() {
                *coefficient +=
                    Vec3::from(texel).as_dvec3() * basis(index, direction) * solid_angle;
            }
        }
    }
    // The square layouts' weights are relative, and together cover the sphere.
    let scale =
        if matches!(layout, Layout::Panorama | Layout::Strip) { 1.0 } else { 4.0 * PI / covered };
    coefficients.into_iter().map(|coefficient| coefficient * scale).collect()
}
