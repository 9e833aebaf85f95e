//! The outline of a target texel, as directions in the source's frame.
//!
//! An edge is split into steps short enough to be straight on the source's grid. Their number
//! depends on the edge alone, so the texels on its two sides leave no gap and do not overlap.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3};

use super::chart::Atlas;
use crate::sphere::{Mapping, Projection, cube};

/// The most that an edge may turn within one step, in radians.
const BEND: f64 = 0.02;

/// Steps need not follow the bend all the way to a pole, as the area there is small.
const MOST_STEPS: u32 = 32;

pub(super) struct Corner {
    direction: DVec3,
    chart: usize,
    /// Where it lies in that chart.
    pub point: DVec2,
    /// The square of the longest step that can end here.
    reach: f64,
}

pub(super) struct Outliner<'a> {
    target: &'a Mapping,
    to_source: DMat3,
    atlas: &'a Atlas,
    /// The steps that the target's own curves need.
    least_steps: u32,
}

impl<'a> Outliner<'a> {
    pub fn new(target: &'a Mapping, to_source: DMat3, atlas: &'a Atlas) -> Self {
        let (width, height) = (f64::from(target.width), f64::from(target.height));
        let steps_for = |angle: f64| (angle / BEND).ceil() as u32;
        let least_steps = match target.projection {
            Projection::Cube => steps_for(2.0 / width),
            // Where the size is odd, the folds pass through the middles of edges.
            Projection::Octahedral => steps_for(4.0 / width).next_multiple_of(1 + target.width % 2),
            _ => steps_for((TAU / width).max(PI / height)),
        };
        Self { target, to_source, atlas, least_steps }
    }

    /// Whether a row's top corners are not the bottom ones of the row before.
    pub fn starts_face(&self, y: u32) -> bool {
        self.target.projection == Projection::Cube && y.is_multiple_of(self.target.width)
    }

    /// The corners along the top (0) or the bottom (1) of a row.
    pub fn corners(&self, y: u32, side: u32, corners: &mut Vec<Corner>) {
        corners.clear();
        corners.extend((0..=self.target.width).map(|x| {
            let direction = self.direction(y, DVec2::new(x.into(), side.into()));
            let chart = self.atlas.chart_of(direction);
            let reach = self.atlas.straightness(direction) * (BEND * BEND);
            Corner { direction, chart, point: self.atlas.project(chart, direction), reach }
        }));
    }

    /// The direction through a point whose y counts from the top of a row.
    #[inline]
    fn direction(&self, row: u32, point: DVec2) -> DVec3 {
        let size = self.target.width;
        let direction = if self.target.projection == Projection::Cube {
            let at = (point + DVec2::Y * f64::from(row % size)) * 2.0 / f64::from(size) - 1.0;
            cube::direction((row / size) as usize, at.x, at.y)
        } else {
            self.target.direction_at(point + DVec2::Y * f64::from(row))
        };
        self.to_source * direction
    }

    /// Whether the corners' points are all that there is to a texel's outline, as most often.
    #[inline]
    pub fn is_plain_quad(&self, corners: [&Corner; 4]) -> bool {
        self.least_steps == 1
            && (0..4).all(|i| {
                let (from, to) = (corners[i], corners[(i + 1) % 4]);
                from.chart == to.chart && length_squared(from, to) < from.reach.min(to.reach)
            })
    }

    /// Gives `take` the outline of the texel (x, y), or those of its parts. `corners` run clockwise
    /// from the top left.
    pub fn trace(
        &self,
        x: u32,
        y: u32,
        corners: [&Corner; 4],
        outline: &mut Vec<DVec3>,
        mut take: impl FnMut(&[DVec3]),
    ) {
        let places = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        // Clipping fails on an outline that holds opposite directions, as the largest texels do.
        let parts = if self.target.width.min(self.target.height) < 3 { 4 } else { 1 };
        for part in 0..parts * parts {
            let origin = DVec2::new((x * parts + part % parts).into(), (part / parts).into());
            outline.clear();
            for (i, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                let steps = self.steps(corners[i], corners[next]);
                let first = u32::from(parts == 1);
                outline.extend((parts == 1).then_some(corners[i].direction));
                outline.extend((first..steps).map(|step| {
                    let place = places[i].lerp(places[next], f64::from(step) / f64::from(steps));
                    self.direction(y, (origin + place) / f64::from(parts))
                }));
            }
            take(outline);
        }
    }

    fn steps(&self, from: &Corner, to: &Corner) -> u32 {
        let needed = (length_squared(from, to) / from.reach.min(to.reach)).sqrt().ceil();
        (needed as u32).clamp(1, MOST_STEPS).next_multiple_of(self.least_steps)
    }
}

fn length_squared(from: &Corner, to: &Corner) -> f64 {
    from.direction.distance_squared(to.direction)
}
