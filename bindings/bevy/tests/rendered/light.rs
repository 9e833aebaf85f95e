//! Skies with no symmetry, and their irradiance by brute force.

use std::f64::consts::{PI, TAU};

use bevy::math::DVec3;
use shbake::{BakeOptions, Baker, Environment, Lighting, ReadOptions};

const WIDTH: usize = 256;

pub fn lobes(d: DVec3) -> DVec3 {
    let lobe = |x, y, z| (3.0 * (d.dot(DVec3::new(x, y, z).normalize()) - 1.0)).exp();
    0.2 + DVec3::new(
        2.0 * lobe(1.0, 0.3, 0.5),
        1.5 * lobe(-0.4, 1.0, -0.6),
        2.5 * lobe(-0.5, -0.2, 1.0),
    )
}

/// The sun has about a third of the light.
pub fn with_sun(d: DVec3) -> DVec3 {
    lobes(d)
        + DVec3::new(300.0, 250.0, 150.0)
            * (600.0 * (d.dot(DVec3::new(0.48, 0.6, -0.64)) - 1.0)).exp()
}

/// A panorama's texels, each with its direction and its solid angle.
pub struct Light(Vec<(DVec3, DVec3, f64)>);

impl Light {
    pub fn new(radiance: impl Fn(DVec3) -> DVec3) -> Self {
        let step = TAU / WIDTH as f64;
        let texel = |index: usize| {
            let [theta, phi] = [index / WIDTH, index % WIDTH].map(|at| step * (at as f64 + 0.5));
            let d = DVec3::new(-theta.sin() * phi.cos(), theta.cos(), -theta.sin() * phi.sin());
            (radiance(d), d, step * step * theta.sin())
        };
        Self((0..WIDTH * WIDTH / 2).map(texel).collect())
    }

    /// E/π.
    pub fn diffuse(&self, normal: DVec3) -> DVec3 {
        self.0.iter().map(|&(rgb, d, area)| rgb * (area * normal.dot(d).max(0.0) / PI)).sum()
    }

    /// A Radiance file without run lengths.
    pub fn radiance_file(&self) -> Vec<u8> {
        let rgbe = |&(rgb, ..): &(DVec3, DVec3, f64)| {
            let exponent = (rgb.max_element() * 1.003).log2().floor() + 1.0;
            let [r, g, b] =
                (rgb * (8.0 - exponent).exp2()).round().to_array().map(|code| code as u8);
            [r, g, b, (exponent + 128.0) as u8]
        };
        let header = format!("#?RADIANCE\n\n-Y {} +X {WIDTH}\n", WIDTH / 2);
        header.bytes().chain(self.0.iter().flat_map(rgbe)).collect()
    }

    pub fn harmonics(&self) -> Lighting {
        let map = Environment::from_bytes(self.radiance_file(), &ReadOptions::default()).unwrap();
        Baker::default().bake(&map, &BakeOptions::default()).unwrap().lighting
    }
}
