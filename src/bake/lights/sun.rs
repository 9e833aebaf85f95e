//! Finds the sun: the strongest patch of bright texels that is small enough to be a direction.
//!
//! Everything here is in angles between directions, so seams, poles and a cube's corners do not
//! show.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use rayon::prelude::*;

use crate::bake::run::Run;
use crate::kernels::select::{Ranked, select};
use crate::texels::{Cone, ConeSums, Hole, Meter, Texels, cone_sums};
use crate::{Light, Result};

/// A bright texel has this many times the map's mean luminance.
const CONTRAST: f64 = 20.0;

/// A patch with less of the map's light than this is no sun.
const LEAST_SHARE: f64 = 0.01;

/// Nor is a patch with a larger angular radius.
const LARGEST_RADIUS: f64 = 10f64.to_radians();

/// Lamps are compared by the light within this angle of a texel.
const NEIGHBOURHOOD: f64 = 6f64.to_radians();

/// The points that stand for the bright texels in that comparison.
const SAMPLES: usize = 1024;

/// As a step between keys.
const TWO_STOPS: u32 = 2 << 23;

#[derive(Clone, Copy)]
pub(in crate::bake) struct Sun {
    pub light: Light,
    pub hole: Hole,
    /// Of the map's light, from 0 to 1.
    pub share: f64,
}

/// The keys of bright texels, in a map with this total light.
pub(super) fn bright_keys(light: f64) -> [u32; 2] {
    let least = (CONTRAST * light / (4.0 * PI)) as f32;
    [least.clamp(f32::MIN_POSITIVE, f32::MAX).to_bits(), f32::MAX.to_bits()]
}

/// `light` is the map's ∫ luminance dω. `selected`, where an earlier pass made one, is a selection
/// that includes the [`bright_keys`].
pub(in crate::bake) fn find(
    run: &Run<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    light: f64,
    selected: Option<&[Ranked]>,
) -> Result<Option<Sun>> {
    let [mut first, last] = bright_keys(light);
    let mut own = None;
    while selected.is_none() && own.is_none() && first <= last {
        own = select(run.processor, texels, meter, &[[first, last]])?;
        // Until few enough texels are left.
        first += if own.is_none() { TWO_STOPS } else { 0 };
    }
    let ranked = selected.or(own.as_deref()).unwrap_or_default();
    loop {
        let bright = &ranked[..ranked.partition_point(|texel| texel.key >= first)];
        if bright.last().is_none_or(|all| f64::from(all.light_so_far) < LEAST_SHARE * light) {
            return Ok(None);
        }
        let (axis, reach) = strongest_patch(bright, meter);
        if reach <= 1.2 * LARGEST_RADIUS {
            // The margin takes in the texels that the sun's edge only grazes.
            let margin = 2.0 * meter.texel_side();
            let inner = reach + margin;
            let cones =
                [inner, inner + margin.max(inner / 4.0)].map(|angle| Cone::new(axis, angle));
            let sun =
                above_the_sky(run, meter, axis, cones[0], cone_sums(texels, meter, cones)?, light);
            let radius = |sun: &Sun| f64::from(sun.light.angular_radius_degrees.to_radians());
            if sun.is_none_or(|sun| radius(&sun) <= LARGEST_RADIUS) {
                return Ok(sun.filter(|sun| sun.share >= LEAST_SHARE));
            }
        }
        // A large lamp or a wide glow may hide a sun that is brighter still.
        first += TWO_STOPS;
    }
}

/// The centre of the strongest patch, and the angle from there to its farthest texel.
fn strongest_patch(bright: &[Ranked], meter: &Meter) -> (DVec3, f64) {
    // Equal steps along the scanned light give points that each stand for as much of it.
    let total = bright[bright.len() - 1].light_so_far;
    let sample = |i: usize| {
        let light = total * ((i as f32 + 0.5) / SAMPLES as f32);
        let index = bright.partition_point(|texel| texel.light_so_far < light);
        meter.direction_of(bright[index.min(bright.len() - 1)].position)
    };
    let samples: Vec<DVec3> = (0..SAMPLES).map(sample).collect();
    let near = |centre: DVec3, angle: f64| {
        let least = libm::cos(angle.min(PI)) - 1e-6;
        samples.iter().copied().filter(move |sample| sample.dot(centre) >= least)
    };
    let busiest = samples.iter().rev().max_by_key(|&&centre| near(centre, NEIGHBOURHOOD).count());
    // Samples run from bright to dark, so this is on a lamp and not between two.
    let seed = busiest.and_then(|&centre| near(centre, NEIGHBOURHOOD).next()).unwrap_or(samples[0]);

    let directions = bright.par_iter().map(|texel| meter.direction_of(texel.position));
    let nearby = libm::cos(5.0 * LARGEST_RADIUS);
    let directions: Vec<_> = directions.filter(|direction| direction.dot(seed) >= nearby).collect();
    let gap = (2.5 * meter.texel_side()).max(0.25f64.to_radians());
    let centre = near(seed, reach(&directions, seed, gap)).sum::<DVec3>().normalize_or(seed);
    (centre, reach(&directions, centre, gap))
}

/// How far from `centre` the directions go on before the first ring, `gap` wide, with none in it.
fn reach(directions: &[DVec3], centre: DVec3, gap: f64) -> f64 {
    let mut farthest = vec![None::<f64>; (2.5 * LARGEST_RADIUS / gap).ceil() as usize];
    for direction in directions {
        let chord = direction.distance(centre);
        if let Some(ring) = farthest.get_mut((chord / gap) as usize) {
            *ring = Some(ring.map_or(chord, |most| most.max(chord)));
        }
    }
    let rings = farthest.into_iter().skip_while(Option::is_none).map_while(|ring| ring);
    2.0 * libm::asin((rings.last().unwrap_or_default() / 2.0).min(1.0))
}

/// What a cone holds beyond the mean of the ring around it.
fn above_the_sky(
    run: &Run<'_>,
    meter: &Meter,
    axis: DVec3,
    cone: Cone,
    [inside, ring]: [ConeSums; 2],
    light: f64,
) -> Option<Sun> {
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
            direction: (run.environment.pose * (axis + offset).normalize_or(axis))
                .as_vec3()
                .to_array(),
            irradiance: irradiance.as_vec3().to_array(),
            angular_radius_degrees: libm::acos((1.0 - versine).max(-1.0)).to_degrees() as f32,
        },
        hole: Hole { cone, fill: fill.to_array() },
        share: (excess.total / light).min(1.0),
    })
}
