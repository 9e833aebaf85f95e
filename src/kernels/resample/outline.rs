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
    pub direction: DVec3,
    reach: f64,
}

pub(super) struct Outliner<'a> {
    pub target: &'a Mapping,
    pub to_source: DMat3,
    pub atlas: &'a Atlas,
    /// The steps that the target's own curves need.
    pub least_steps: u32,
}

impl<'a> Outliner<'a> {
    pub fn new(target: &'a Mapping, to_source: DMat3, atlas: &'a Atlas) -> Self {
        let (width, height) = (f64::from(target.width), f64::from(target.height));
        let steps_for = |angle: f64| (angle / BEND).ceil() as u32;
        let least_steps = match target.projection {
            Projection::Cube => steps_for(2.0 / width),
            Projection::Octahedral => steps_for(4.0 / width),
            _ => steps_for((TAU / width).max(PI / height)),
        };
        Self { target, to_source, atlas, least_steps }
    }

    /// The corner at the left of a column, at the top (0) or the bottom (1) of a row.
    pub fn corner(&self, x: u32, y: u32, side: u32) -> Corner {
        let direction = self.direction(y, DVec2::new(x.into(), side.into()));
        Corner { direction, reach: self.reach(direction) }
    }

    /// The square of the longest step that can end at a direction.
    pub fn reach(&self, direction: DVec3) -> f64 {
        self.atlas.straightness(direction) * (BEND * BEND)
    }

    /// The direction through a point whose y counts from the top of a row.
    #[inline]
    pub fn direction(&self, row: u32, point: DVec2) -> DVec3 {
        let size = self.target.width;
        let direction = if self.target.projection == Projection::Cube {
            let at = (point + DVec2::Y * f64::from(row % size)) * 2.0 / f64::from(size) - 1.0;
            cube::direction((row / size) as usize, at.x, at.y)
        } else {
            self.target.direction_at(point + DVec2::Y * f64::from(row))
        };
        self.to_source * direction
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
                let middle = DVec2::new(x.into(), y.into()) + places[i].midpoint(places[next]);
                let steps = self
                    .steps(corners[i], corners[next])
                    .next_multiple_of(1 + u32::from(self.is_on_fold(middle)));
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

    /// The folds of an octahedral map of an odd size pass through the middles of edges.
    fn is_on_fold(&self, point: DVec2) -> bool {
        let size = f64::from(self.target.width);
        let from_centre = (point * 2.0 - size).abs();
        self.target.projection == Projection::Octahedral
            && (from_centre.min_element() == 0.0 || from_centre.element_sum() == size)
    }

    fn steps(&self, from: &Corner, to: &Corner) -> u32 {
        let needed = (length_squared(from, to) / from.reach.min(to.reach)).sqrt().ceil();
        (needed as u32).clamp(1, MOST_STEPS).next_multiple_of(self.least_steps)
    }
}

fn length_squared(from: &Corner, to: &Corner) -> f64 {
    from.direction.distance_squared(to.direction)
}
