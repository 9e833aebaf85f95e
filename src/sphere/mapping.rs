//! The grids that kernels work on. Readers re-address every cube layout to one column of six
//! faces, so five projections cover all layouts and no texel is resampled.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::cube;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Projection {
    Panorama,
    /// Six faces from top to bottom: +X −X +Y −Y +Z −Z.
    Cube,
    Angular,
    MirrorBall,
    Octahedral,
}

/// A projection at a size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mapping {
    pub projection: Projection,
    pub width: u32,
    pub height: u32,
    /// For square projections: a texel's solid angle over the projection's Jacobian at its centre.
    /// Chosen so that the texels add up to the whole sphere.
    pub texel_area: f64,
}

impl Mapping {
    pub fn panorama(width: u32, height: u32) -> Self {
        Self { projection: Projection::Panorama, width, height, texel_area: 0.0 }
    }

    pub fn cube(face_size: u32) -> Self {
        Self {
            projection: Projection::Cube,
            width: face_size,
            height: 6 * face_size,
            texel_area: 0.0,
        }
    }

    /// An angular, mirror-ball or octahedral map.
    pub fn square(projection: Projection, size: u32) -> Self {
        let texel_area = 4.0 / (f64::from(size) * f64::from(size));
        let mut mapping = Self { projection, width: size, height: size, texel_area };
        let rows = 0..size;
        let covered: f64 = match projection {
            Projection::MirrorBall => {
                rows.map(|y| mapping.span(y).len() as f64 * 4.0 * texel_area).sum()
            }
            // Past this size the Jacobian alone is within 3e-6 of the whole sphere.
            _ if size > 1024 => 4.0 * PI,
            _ => rows.flat_map(|y| mapping.span(y).map(move |x| mapping.solid_angle(x, y))).sum(),
        };
        mapping.texel_area *= 4.0 * PI / covered;
        mapping
    }

    pub fn texel_count(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Whether the map is a disc, whose image has corners that are not part of it.
    pub fn is_disc(&self) -> bool {
        matches!(self.projection, Projection::Angular | Projection::MirrorBall)
    }

    /// The texels of a row that are part of the map: all of them, but for a probe's corners.
    pub fn span(&self, y: u32) -> Range<u32> {
        if !self.is_disc() {
            return 0..self.width;
        }
        // In half texels from the centre, so that the test is exact.
        let size = i64::from(self.width);
        let reach = (size * size - (2 * i64::from(y) + 1 - size).pow(2)).isqrt();
        let first = ((size - reach) / 2) as u32;
        first..self.width - first
    }

    /// The direction through a texel's centre.
    pub fn direction(&self, x: u32, y: u32) -> DVec3 {
        self.direction_at(DVec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5))
    }

    /// The direction through a point, given in texels from the top left corner.
    pub fn direction_at(&self, point: DVec2) -> DVec3 {
        let width = f64::from(self.width);
        let DVec2 { x: u, y: v } = point * 2.0 / width - 1.0;
        match self.projection {
            Projection::Panorama => {
                let (sin_theta, cos_theta) = libm::sincos(PI * point.y / f64::from(self.height));
                let (sin_phi, cos_phi) = libm::sincos(PI * u);
                DVec3::new(sin_theta * cos_phi, cos_theta, sin_theta * sin_phi)
            }
            Projection::Cube => {
                let face = ((point.y / width) as usize).min(5);
                cube::direction(face, u, v - 2.0 * face as f64)
            }
            Projection::Angular => {
                let theta = PI * (u * u + v * v).sqrt();
                let spread = PI * sinc(theta);
                DVec3::new(u * spread, -v * spread, -libm::cos(theta))
            }
            Projection::MirrorBall => {
                let r2 = (u * u + v * v).min(1.0);
                let spread = 2.0 * (1.0 - r2).sqrt();
                DVec3::new(u * spread, -v * spread, 1.0 - 2.0 * r2)
            }
            Projection::Octahedral => on_octahedron(u, v).normalize(),
        }
    }

    /// The inverse of [`Self::direction_at`], for a unit vector.
    pub fn point_at(&self, d: DVec3) -> DVec2 {
        let width = f64::from(self.width);
        let in_texels = |u: f64, v: f64| (DVec2::new(u, v) + 1.0) * (width / 2.0);
        let on_disc = |radius: f64| {
            let p = DVec2::new(d.x, -d.y).normalize_or(DVec2::X) * radius;
            in_texels(p.x, p.y)
        };
        match self.projection {
            Projection::Panorama => DVec2::new(
                (libm::atan2(d.z, d.x) / TAU + 0.5) * width,
                libm::acos(d.y.clamp(-1.0, 1.0)) / PI * f64::from(self.height),
            ),
            Projection::Cube => {
                let (face, s, t) = cube::locate(d);
                // A face's last edge belongs to that face, not to the next one in the column.
                in_texels(s, t.min(1.0 - 1e-9) + 2.0 * face as f64)
            }
            Projection::Angular => on_disc(libm::acos((-d.z).clamp(-1.0, 1.0)) / PI),
            Projection::MirrorBall => on_disc(((1.0 - d.z) / 2.0).max(0.0).sqrt()),
            Projection::Octahedral => {
                let p = d / d.abs().element_sum();
                let (u, v) = if p.y < 0.0 { fold(p.x, p.z) } else { (p.x, p.z) };
                in_texels(u, v)
            }
        }
    }

    /// The texel of the map that a unit vector passes through.
    pub fn texel_at(&self, d: DVec3) -> (u32, u32) {
        let point = self.point_at(d);
        let y = (point.y as u32).min(self.height - 1);
        let span = self.span(y);
        ((point.x as u32).clamp(span.start, span.end - 1), y)
    }

    /// The solid angle of a texel within its row's [`Self::span`].
    pub fn solid_angle(&self, x: u32, y: u32) -> f64 {
        let width = f64::from(self.width);
        let centre = |i: u32| (2.0 * f64::from(i) + 1.0) / width - 1.0;
        let (u, v) = (centre(x), centre(y % self.width));
        match self.projection {
            Projection::Panorama => {
                let step = PI / f64::from(self.height);
                TAU / width * 2.0 * libm::sin(step * (f64::from(y) + 0.5)) * libm::sin(step / 2.0)
            }
            Projection::Cube => cube::solid_angle(u, v, 1.0 / width),
            Projection::Angular => self.texel_area * PI * PI * sinc(PI * (u * u + v * v).sqrt()),
            Projection::MirrorBall => self.texel_area * 4.0,
            Projection::Octahedral => {
                let p = on_octahedron(u, v);
                self.texel_area / (p.length_squared() * p.length())
            }
        }
    }
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { libm::sin(x) / x }
}

fn on_octahedron(u: f64, v: f64) -> DVec3 {
    let y = 1.0 - u.abs() - v.abs();
    let (x, z) = if y < 0.0 { fold(u, v) } else { (u, v) };
    DVec3::new(x, y, z)
}

/// Mirrors a point over the octahedral map's equator, which is its own inverse.
fn fold(u: f64, v: f64) -> (f64, f64) {
    ((1.0 - v.abs()).copysign(u), (1.0 - u.abs()).copysign(v))
}
