//! An asymmetric coloured sky in files, and shbake's exports of them.

use std::f64::consts::{PI, TAU};
use std::fs;
use std::path::Path;

use serde_json::Value;
use shbake::glam::DVec3;
use shbake::{Baker, ConvertOptions, Environment, Layout, Pixels, ReadOptions};
use tempfile::TempDir;

use super::tools::run;
use crate::support::scene::{self, Grid};

pub const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];

/// No two of its components are alike, so that no swap or flip of axes leaves it in place.
pub const TOWARD_SUN: DVec3 = DVec3::new(0.8, 0.48, -0.36);
const SUN_IRRADIANCE: DVec3 = DVec3::new(2.0, 1.5, 0.8);

/// Wide enough for a small render to sample it well.
const SUN_RADIUS: f64 = 3.0 * PI / 180.0;

/// The scene, dimmed, and a sun whose edge is soft.
pub fn with_sun(direction: DVec3) -> DVec3 {
    let edge = (direction.angle_between(TOWARD_SUN) / SUN_RADIUS).min(1.0);
    let profile = (1.0 - edge * edge) * 4.0 / (TAU * SUN_RADIUS * SUN_RADIUS);
    scene::radiance(direction) * 0.5 + SUN_IRRADIANCE * profile
}

/// Broad coloured lobes, with far more contrast than the scene and with every band in them.
pub fn lobes(direction: DVec3) -> DVec3 {
    let lobe = |axis: DVec3| (4.0 * (direction.dot(axis.normalize()) - 1.0)).exp();
    DVec3::splat(0.01)
        + DVec3::new(0.9, 0.3, 0.1) * lobe(TOWARD_SUN)
        + DVec3::new(0.05, 0.6, 0.2) * lobe(DVec3::new(-0.2, 0.3, 0.9))
        + DVec3::new(0.0, 0.05, 0.6) * lobe(DVec3::new(-0.5, -0.8, -0.2))
}

/// A folder to write maps to and to run shbake in.
pub struct Studio(TempDir);

impl Studio {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), bytes).unwrap();
    }

    /// Writes a panorama or a cross as .hdr or .exr, and returns the texels before any rounding.
    pub fn paint(&self, name: &str, grid: Grid, light: impl Fn(DVec3) -> DVec3) -> Vec<[f32; 3]> {
        let texels = grid.paint(light, 0.0);
        let pixels = Pixels::rgb_f32(grid.width, grid.height, texels.as_flattened());
        let map = Environment::from_pixels(pixels, &ReadOptions::default()).unwrap();
        let copy = Baker::default().convert(&map, &ConvertOptions::new(grid.layout)).unwrap();
        let image = &copy.images[0];
        self.write(
            name,
            if name.ends_with("hdr") { image.to_radiance() } else { image.to_exr().unwrap() },
        );
        texels.clone()
    }

    /// Writes `px.png` and the other five faces, in sRGB.
    pub fn paint_faces(&self, size: u32, light: impl Fn(DVec3) -> DVec3) {
        let encode =
            |linear: &f32| ((1.055 * linear.powf(1.0 / 2.4) - 0.055) * 255.0).round() as u8;
        let column = Grid::new(Layout::Strip, size, 6 * size).paint(light, 0.0);
        for (name, face) in FACES.iter().zip(column.chunks((size * size) as usize)) {
            let codes = Vec::from_iter(face.as_flattened().iter().map(encode));
            let path = self.path().join(name).with_extension("png");
            image::save_buffer(path, &codes, size, size, image::ColorType::Rgb8).unwrap();
        }
    }

    /// Runs shbake with these words, and returns what it printed.
    pub fn shbake(&self, line: &str) -> String {
        run(crate::support::command::binary(), self.path(), &Vec::from_iter(line.split(' ')))
    }

    pub fn export(&self, line: &str) -> Value {
        serde_json::from_str(&self.shbake(&format!("{line} --format json --device cpu"))).unwrap()
    }
}
