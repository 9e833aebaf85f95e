//! What is painted over a map: a hole where each sun was, and the ground.

use glam::Vec3;

use super::cone::Cone;
use super::{FloatRun, Meter};
use crate::sphere::Projection;

/// Where a sun was, and the colour to put there, in the map's own primaries.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hole {
    pub cone: Cone,
    pub glints: Glints,
    pub fill: [f32; 3],
}

/// Texels beside a sun that are hotter than the sun itself. They are no part of it, and stay in the map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glints {
    /// They are beyond this squared chord from the hole's axis,
    pub beyond: f32,
    /// and above this luminance.
    pub above: f32,
}

impl Glints {
    #[inline(always)]
    pub fn include(self, squared_chord: f32, luminance: f32) -> bool {
        squared_chord > self.beyond && luminance > self.above
    }
}

impl Hole {
    #[inline(always)]
    pub(super) fn paint(&self, run: &mut FloatRun, meter: &Meter) {
        let Some(distances) = self.cone.distances(run, meter) else { return };
        for i in (0..run.count()).filter(|&i| distances[i] <= self.cone.reach) {
            if !self.glints.include(distances[i], run.luminance[i]) {
                (0..3).for_each(|channel| run.rgb[channel][i] = self.fill[channel]);
                run.luminance[i] = meter.luminance_of(self.fill);
            }
        }
    }
}

/// One colour below a horizon, in the map's own primaries and directions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    pub up: Vec3,
    pub fill: [f32; 3],
    /// No texel is taller than this angle.
    pub tallest: f32,
}

impl Ground {
    pub fn new(up: Vec3, fill: [f32; 3], meter: &Meter) -> Self {
        let tallest = match meter.mapping.projection {
            Projection::Panorama => std::f32::consts::PI / meter.mapping.height as f32,
            _ => f32::MAX,
        };
        Self { up, fill, tallest }
    }

    /// False only where the whole row is above the horizon.
    pub(super) fn may_touch(&self, meter: &Meter, y: u32) -> bool {
        meter.rows.get(y as usize).is_none_or(|&[sin, cos, ..]| {
            let outward = (self.up.x * self.up.x + self.up.z * self.up.z).sqrt();
            cos * self.up.y - sin * outward < self.tallest
        })
    }

    /// A texel that the horizon cuts is blended by about its share below that.
    #[inline(always)]
    pub(super) fn paint(&self, run: &mut FloatRun, meter: &Meter) {
        run.find_directions(meter);
        for i in 0..run.count() {
            let geometry = &run.geometry;
            let height =
                geometry.x[i] * self.up.x + geometry.y[i] * self.up.y + geometry.z[i] * self.up.z;
            let side = geometry.solid_angle[i].sqrt().min(self.tallest) * NARROWER;
            let below = (0.5 - height / side.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            for channel in 0..3 {
                run.rgb[channel][i] =
                    run.rgb[channel][i] * (1.0 - below) + self.fill[channel] * below;
            }
        }
    }
}

/// So that rounding never blends a texel whose edge is the horizon. As in `shaders/kernels/edit/rows.wgsl`.
const NARROWER: f32 = 0.95;
