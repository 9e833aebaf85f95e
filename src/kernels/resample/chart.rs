//! The source's grid as a set of charts: convex parts of the sphere with no seam inside.
//!
//! A cube's charts are its faces, and every other map's are the eight octants. A panorama's poles
//! and a disc's rim, where one direction spreads into a line, then lie on the corners of charts.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::grid::Grid;
use crate::sphere::cube::{self, FACES};
use crate::sphere::{Mapping, Projection};

/// Directions closer than this to a chart's border or to a pole lie on it.
const NOISE: f64 = 1e-12;

/// The longest straight stand-in for an arc about a disc's centre, as a share of the radius.
const LONGEST_CHORD: f64 = 0.02;

pub(super) struct Atlas {
    fine: Mapping,
    cells_per_texel: f64,
    rows_in_face: f64,
    extent: DVec2,
    /// For each chart, the inward normals of the planes that bound it.
    borders: Vec<Vec<DVec3>>,
}

impl Atlas {
    pub fn new(grid: &Grid) -> Self {
        let face = |face: &cube::Face| {
            [face.right, -face.right, face.down, -face.down].map(|side| face.normal + side).into()
        };
        let octant = |chart| DVec3::AXES.map(|axis| axis * octant_signs(chart)).into();
        let borders = match grid.fine.projection {
            Projection::Cube => FACES.iter().map(face).collect(),
            _ => (0..8).map(octant).collect(),
        };
        let (cells_per_texel, rows_in_face) =
            (1.0 / f64::from(grid.block), f64::from(grid.rows_in_face()));
        Self { fine: grid.fine, cells_per_texel, rows_in_face, extent: grid.extent(), borders }
    }

    /// The square of the distance to the nearest pole, about which great circles look bent.
    #[inline]
    pub fn straightness(&self, d: DVec3) -> f64 {
        match self.fine.projection {
            Projection::Panorama => d.x * d.x + d.z * d.z,
            Projection::Cube | Projection::EdgeCube | Projection::Octahedral => f64::INFINITY,
            Projection::Angular => (d - DVec3::Z).length_squared() / 4.0,
            Projection::MirrorBall => (d + DVec3::Z).length_squared() / 4.0,
        }
    }

    #[inline]
    pub fn chart_of(&self, d: DVec3) -> usize {
        match self.fine.projection {
            Projection::Cube => cube::locate(d).0,
            _ => d.cmplt(DVec3::ZERO).bitmask() as usize,
        }
    }

    /// Where a unit vector within a chart, or on its border, lies among the cells.
    #[inline]
    pub fn project(&self, chart: usize, d: DVec3) -> DVec2 {
        let width = f64::from(self.fine.width) * self.cells_per_texel;
        if self.fine.projection == Projection::Cube {
            let cube::Face { normal, right, down } = FACES[chart];
            let point = DVec2::new(d.dot(right), d.dot(down)) / d.dot(normal);
            return (point + 1.0) * (width / 2.0) + DVec2::Y * (chart as f64 * self.rows_in_face);
        }
        // On a seam, the sign of a zero picks this chart's side.
        let d = d.copysign(octant_signs(chart));
        match self.fine.projection {
            Projection::Panorama => {
                let theta = libm::atan2((d.x * d.x + d.z * d.z).sqrt(), d.y);
                DVec2::new(libm::atan2(d.z, d.x) / TAU + 0.5, theta / PI) * self.extent
            }
            _ => self.fine.point_at(d) * self.cells_per_texel,
        }
    }

    /// Gives `draw` each chart's part of a closed outline on the sphere.
    pub fn flatten(
        &self,
        outline: &[DVec3],
        polygon: &mut Vec<DVec2>,
        mut draw: impl FnMut(&mut [DVec2]),
    ) {
        let first = self.chart_of(outline[0]);
        if outline.iter().all(|&d| self.chart_of(d) == first) {
            self.project_outline(first, outline, polygon);
            return draw(polygon);
        }
        for (chart, borders) in self.borders.iter().enumerate() {
            let reaches =
                |part: &[DVec3], border: &DVec3| part.iter().any(|d| d.dot(*border) > NOISE);
            if !borders.iter().all(|border| reaches(outline, border)) {
                continue;
            }
            let part = borders.iter().fold(outline.to_vec(), |part, &border| clip(&part, border));
            if borders.iter().all(|border| reaches(&part, border)) {
                self.project_outline(chart, &part, polygon);
                draw(polygon);
            }
        }
    }

    fn project_outline(&self, chart: usize, outline: &[DVec3], polygon: &mut Vec<DVec2>) {
        polygon.clear();
        let is_pole = |d: DVec3| self.straightness(d) < NOISE * NOISE;
        let Some(start) = outline.iter().rposition(|&d| !is_pole(d)) else { return };
        let mut last = self.project(chart, outline[start]);
        let mut pole = None;
        for &d in outline[start + 1..].iter().chain(&outline[..=start]) {
            if is_pole(d) {
                pole = Some(d);
                continue;
            }
            let point = self.project(chart, d);
            if let Some(pole) = pole.take() {
                for stop in [last, point].map(|point| self.toward_pole(point, pole)) {
                    self.connect(last, stop, polygon);
                    last = stop;
                }
            }
            self.connect(last, point, polygon);
            last = point;
        }
    }

    fn radius(&self) -> f64 {
        f64::from(self.fine.width) * self.cells_per_texel / 2.0
    }

    /// The end of the straight path from a point to a pole.
    fn toward_pole(&self, point: DVec2, pole: DVec3) -> DVec2 {
        match self.fine.projection {
            Projection::Panorama => point.with_y(if pole.y > 0.0 { 0.0 } else { self.extent.y }),
            _ => ((point - self.radius()).normalize_or_zero() + 1.0) * self.radius(),
        }
    }

    /// Adds the path up to `to`. Near a disc's rim that follows the rim.
    fn connect(&self, from: DVec2, to: DVec2, polygon: &mut Vec<DVec2>) {
        let radius = self.radius();
        if self.fine.is_disc() && from.distance(to) > LONGEST_CHORD * radius {
            let (a, b) = (from - radius, to - radius);
            let middle = (a + b).normalize_or_zero() * (a.length() + b.length()) / 2.0 + radius;
            if a.length().min(b.length()) > radius / 2.0 {
                self.connect(from, middle, polygon);
                return self.connect(middle, to, polygon);
            }
        }
        polygon.push(to);
    }
}

pub(super) fn octant_signs(chart: usize) -> DVec3 {
    DVec3::from([1, 2, 4].map(|bit| if chart & bit == 0 { 1.0 } else { -1.0 }))
}

/// The part of an outline on the inner side of a plane (Sutherland and Hodgman).
fn clip(outline: &[DVec3], normal: DVec3) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(outline.len() + 2);
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (before, after) = (from.dot(normal), to.dot(normal));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before >= 0.0) != (after >= 0.0) {
            kept.push((from * after.abs() + to * before.abs()).normalize());
        }
    }
    kept
}
