//! A patch of bright texels as a directional light, and the hole that it leaves.

use std::f64::consts::TAU;

use super::patch::BrightPatch;
use super::{Sun, SunSearch};
use crate::texels::{Cone, ConeSums, Hole, RingedCone, cone_sums};
use crate::{Light, Result};

/// `bright` is the least luminance of the patch's texels.
pub(super) fn measure(
    search: &SunSearch<'_, '_>,
    patch: &BrightPatch,
    bright: f32,
) -> Result<Option<Sun>> {
    // The margin takes in the texels that the sun's edge only grazes.
    let margin = 2.0 * search.meter.texel_side();
    let angle = patch.reach + margin;
    let [inner, outer] =
        [angle, angle + margin.max(angle / 4.0)].map(|angle| Cone::new(patch.axis, angle));
    let cone = RingedCone { inner, outer, glints: patch.glints, ring_limit: bright, up: search.up };
    Ok(above_the_sky(search, patch, inner, cone_sums(search.texels, search.meter, cone)?))
}

/// What a cone holds beyond the mean of the ring around it.
fn above_the_sky(
    search: &SunSearch<'_, '_>,
    &BrightPatch { axis, glints, .. }: &BrightPatch,
    cone: Cone,
    [inside, ring]: [ConeSums; 2],
) -> Option<Sun> {
    let meter = search.meter;
    if ring.area.total <= 0.0 || inside.area.total <= 0.0 {
        return None;
    }
    // No channel is filled with more than the hole held.
    let fill = (ring.rgb / ring.area.total).min(inside.rgb / inside.area.total).as_vec3();
    let excess = inside.light.plus(inside.area, -f64::from(meter.luminance_of(fill.into())));
    if excess.total <= 0.0 {
        return None;
    }
    let offset = excess.offset / excess.total;
    // Over an even disc of radius r, the mean squared chord is 1 − cos r. A texel's own extent
    // counts as a disc of its area.
    let spread = (excess.spread / excess.total - offset.length_squared()).max(0.0);
    let (x, y) = meter.mapping.texel_at(axis);
    let versine = spread + meter.mapping.solid_angle(x, y) / TAU;
    let irradiance = meter.to_rec709 * (inside.rgb - fill.as_dvec3() * inside.area.total);
    Some(Sun {
        light: Light {
            direction: (search.run.environment.pose * (axis + offset).normalize_or(axis))
                .as_vec3()
                .to_array(),
            irradiance: irradiance.as_vec3().to_array(),
            angular_radius_degrees: libm::acos((1.0 - versine).max(-1.0)).to_degrees() as f32,
        },
        hole: Hole { cone, glints, fill: fill.to_array() },
        strength: excess.total,
    })
}
