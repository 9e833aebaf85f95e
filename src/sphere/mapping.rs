//! The grids that kernels work on. Readers re-address every cube layout to one column of six
//! faces, so six projections cover all layouts and no texel is resampled.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec2, DVec3};

use super::{cube, octahedron};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Projection {
    Panorama,
    /// Six faces from top to bottom: +X −X +Y −Y +Z −Z.
    Cube,
    /// The same, but a face's outer texels are centred on its edges, and reach only inwards.
    EdgeCube,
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
    /// For discs: a texel's solid angle over the projection's Jacobian at its centre.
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

    /// OpenEXR's cube. A lone texel can only be its whole face.
    pub fn edge_cube(face_size: u32) -> Self {
        let projection = if face_size > 1 { Projection::EdgeCube } else { Projection::Cube };
        Self { projection, ..Self::cube(face_size) }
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
            Projection::Octahedral => 4.0 * PI,
            // Past this size the Jacobian alone is within 3e-6 of the whole sphere.
            _ if size > 1024 => 4.0 * PI,
            _ => rows.flat_map(|y| mapping.span(y).map(move |x| mapping.solid_angle(x, y))).sum(),
        };
        mapping.texel_area *= 4.0 * PI / covered;
        mapping
    }

    /// The same map with so many texels across each of its own, and how many of those the outer ones
    /// lack. The halves of OpenEXR's outer texels lie on the grid of an ordinary cube, if `split` is even.
    pub fn split(&self, split: u32) -> (Self, u32) {
        if self.projection == Projection::EdgeCube {
            return (Self::cube(split * self.steps_across()), split / 2);
        }
        let texel_area = self.texel_area / f64::from(split * split);
        (Self { width: self.width * split, height: self.height * split, texel_area, ..*self }, 0)
    }

    pub fn texel_count(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// The rows of one face of a cube, or of any other map.
    pub fn face_height(&self) -> u32 {
        let is_cube = matches!(self.projection, Projection::Cube | Projection::EdgeCube);
        if is_cube { self.width } else { self.height }
    }

    /// How many steps from one texel to the next span a face, or a square map.
    pub fn steps_across(&self) -> u32 {
        self.width - u32::from(self.projection == Projection::EdgeCube)
    }

    /// The measure of a map's detail that a map in another layout should match.
    pub fn texels_around_horizon(&self) -> u32 {
        match self.projection {
            Projection::Panorama => self.width,
            Projection::Cube | Projection::EdgeCube => 4 * self.width,
            Projection::Angular | Projection::MirrorBall | Projection::Octahedral => 2 * self.width,
        }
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
        // Half a texel has its centre a quarter of a step from the edge.
        let centre = |i: u32| match i % self.width {
            0 if self.projection == Projection::EdgeCube => f64::from(i) + 0.75,
            last if last == self.steps_across() => f64::from(i) + 0.25,
            _ => f64::from(i) + 0.5,
        };
        self.direction_at(DVec2::new(centre(x), centre(y)))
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
            Projection::Cube | Projection::EdgeCube => {
                let face = ((point.y / width) as usize).min(5);
                let stretch = width / f64::from(self.steps_across());
                cube::direction(face, u * stretch, (v - 2.0 * face as f64) * stretch)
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
            Projection::Octahedral => octahedron::point(u, v).normalize(),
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
            Projection::Cube | Projection::EdgeCube => {
                let (face, s, t) = cube::locate(d);
                let [s, t] = [s, t].map(|along| along * (f64::from(self.steps_across()) / width));
                // A face's last edge belongs to that face, not to the next one in the column.
                in_texels(s, t.min(1.0 - 1e-9) + 2.0 * face as f64)
            }
            Projection::Angular => on_disc(libm::acos((-d.z).clamp(-1.0, 1.0)) / PI),
            Projection::MirrorBall => on_disc(((1.0 - d.z) / 2.0).max(0.0).sqrt()),
            Projection::Octahedral => {
                let p = d / d.abs().element_sum();
                let (u, v) = if p.y < 0.0 { octahedron::fold(p.x, p.z) } else { (p.x, p.z) };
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
        let (width, steps) = (f64::from(self.width), f64::from(self.steps_across()));
        let centre = |i: u32| (2.0 * f64::from(i) + 1.0 - width) / steps;
        let (u, v) = (centre(x), centre(y % self.width));
        match self.projection {
            Projection::Panorama => {
                let step = PI / f64::from(self.height);
                TAU / width * 2.0 * libm::sin(step * (f64::from(y) + 0.5)) * libm::sin(step / 2.0)
            }
            Projection::Cube | Projection::EdgeCube => cube::solid_angle(u, v, 1.0 / steps),
            Projection::Angular => self.texel_area * PI * PI * sinc(PI * (u * u + v * v).sqrt()),
            Projection::MirrorBall => self.texel_area * 4.0,
            Projection::Octahedral => octahedron::solid_angle(u, v, self.width),
        }
    }

    /// A row's span in a few stretches, each with about the solid angle of one of its texels. For
    /// weighing light roughly, at little cost.
    pub fn stretches(&self, y: u32) -> impl Iterator<Item = (Range<u32>, f64)> {
        const MOST: u32 = 16;
        let (span, length) = (self.span(y), self.width.div_ceil(MOST));
        span.clone().step_by(length as usize).map(move |start| {
            let end = span.end.min(start + length);
            let (x, size) = (start.midpoint(end - 1), self.width);
            let solid_angle = match self.projection {
                Projection::Cube | Projection::EdgeCube => {
                    f64::from(cube::relative_area(x, y % size, size)) * 4.0 / f64::from(size * size)
                }
                _ => self.solid_angle(x, y),
            };
            (start..end, solid_angle)
        })
    }
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { libm::sin(x) / x }
}
