//! Painted maps whose every texel's direction and solid angle are known in float64.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use shbake::glam::{DVec3, Vec3};
use shbake::{Environment, Layout};

use super::{maps, reference};

pub const LUMINANCE: DVec3 = DVec3::new(0.2126, 0.7152, 0.0722);

/// One layout for each projection.
pub const LAYOUTS: [Layout; 5] =
    [Layout::Panorama, Layout::Strip, Layout::Angular, Layout::MirrorBall, Layout::Octahedral];

pub struct Sky {
    pub layout: Layout,
    pub width: u32,
    pub texels: Vec<[f32; 3]>,
    /// Each texel's direction and solid angle, or `None` in a probe's corners.
    pub patches: Vec<Option<(DVec3, f64)>>,
}

impl Sky {
    /// `size` is a panorama's height, and other layouts get about as many texels.
    pub fn paint(layout: Layout, size: u32, mut radiance: impl FnMut(DVec3) -> DVec3) -> Self {
        let (width, height) = match layout {
            Layout::Panorama => (2 * size, size),
            Layout::Strip => (size / 2, size / 2 * 6),
            _ => (size * 3 / 2, size * 3 / 2),
        };
        let mut patches: Vec<_> =
            (0..width * height).map(|i| patch(layout, i % width, i / width, width)).collect();
        let scale = 4.0 * PI / patches.iter().flatten().map(|(_, area)| area).sum::<f64>();
        patches.iter_mut().flatten().for_each(|(_, area)| *area *= scale);
        // What lies outside a probe's disc must never count.
        let texel = |patch: &Option<(DVec3, f64)>| {
            patch.map_or([1e9; 3], |(d, _)| radiance(d).as_vec3().into())
        };
        Self { layout, width, texels: patches.iter().map(texel).collect(), patches }
    }

    /// A Radiance or EXR panorama, as the `image` and `exr` crates decode it.
    pub fn open(path: &Path) -> Self {
        let (height, texels): (u32, Vec<[f32; 3]>) = if path.extension().unwrap() == "hdr" {
            let image = image::open(path).unwrap().into_rgb32f();
            (image.height(), image.pixels().map(|pixel| pixel.0).collect())
        } else {
            let image = exr::prelude::read_first_rgba_layer_from_file(
                path,
                |size, _| (size.width(), vec![[0.0; 3]; size.area()]),
                |(width, texels), at, (r, g, b, _): (f32, f32, f32, f32)| {
                    texels[at.y() * *width + at.x()] = [r, g, b].map(|value| value.max(0.0));
                },
            );
            let (width, texels) = image.unwrap().layer_data.channel_data.pixels;
            ((texels.len() / width) as u32, texels)
        };
        Self { texels, ..Self::paint(Layout::Panorama, height, |_| DVec3::ZERO) }
    }

    /// Adds an even disc with a smooth edge, which gives exactly this irradiance.
    pub fn with_disc(mut self, centre: DVec3, radius_degrees: f64, irradiance: DVec3) -> Self {
        const SAMPLES: u32 = 8;
        let (width, radius) = (self.width, radius_degrees.to_radians());
        let near = (radius + 4.0 * (4.0 * PI / self.texels.len() as f64).sqrt()).cos();
        let mut covered = Vec::new();
        for (i, own) in (0u32..).zip(&self.patches) {
            let Some((_, area)) = own.filter(|(d, _)| d.dot(centre) > near) else { continue };
            let sample = |k: u32| {
                let (x, y) = (i % width * SAMPLES + k % SAMPLES, i / width * SAMPLES + k / SAMPLES);
                patch(self.layout, x, y, width * SAMPLES)
            };
            let inside = (0..SAMPLES * SAMPLES)
                .filter_map(sample)
                .filter(|(d, _)| d.dot(centre) > radius.cos());
            covered.push((i as usize, inside.count() as f64, area));
        }
        let total: f64 = covered.iter().map(|(_, cover, area)| cover * area).sum();
        for (i, cover, _) in covered {
            self.texels[i] =
                (Vec3::from(self.texels[i]) + (irradiance * cover / total).as_vec3()).into();
        }
        self
    }

    pub fn environment(&self) -> Environment<'_> {
        maps::floats(self.layout, self.width, &self.texels)
    }

    /// Each texel of the map: its colour, its direction and its solid angle.
    pub fn each(&self) -> impl Iterator<Item = (DVec3, DVec3, f64)> + Clone {
        let texels = self.texels.iter().zip(&self.patches);
        texels.filter_map(|(&rgb, patch)| {
            patch.map(|(d, area)| (Vec3::from(rgb).as_dvec3(), d, area))
        })
    }

    /// ∫ RGB dω.
    pub fn light(&self) -> DVec3 {
        self.each().map(|(rgb, _, area)| rgb * area).sum()
    }
}

/// A clear sky over darker ground.
pub fn daylight(d: DVec3) -> DVec3 {
    DVec3::new(0.3, 0.25, 0.2).lerp(DVec3::new(0.5, 0.8, 1.5), 0.5 + 0.5 * d.y) * (1.0 + 0.3 * d.x)
}

pub fn wide(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

/// The largest difference of a channel, as a share of the largest expected one.
pub fn relative_error(actual: DVec3, expected: DVec3) -> f64 {
    assert!(actual.is_finite());
    (actual - expected).abs().max_element() / expected.max_element()
}

fn patch(layout: Layout, x: u32, y: u32, width: u32) -> Option<(DVec3, f64)> {
    if layout != Layout::Panorama {
        return reference::centre(layout, x, y, width);
    }
    let step = TAU / f64::from(width);
    let (theta, phi) = (step * (f64::from(y) + 0.5), step * (f64::from(x) + 0.5) - PI);
    let area = step * ((theta - step / 2.0).cos() - (theta + step / 2.0).cos());
    Some((DVec3::new(theta.sin() * phi.cos(), theta.cos(), theta.sin() * phi.sin()), area))
}
