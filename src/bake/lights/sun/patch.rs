//! Which of a map's bright texels make up its strongest light.
//!
//! Everything here is in angles between directions, so seams, poles and a cube's corners do not show.

use std::f64::consts::PI;

use glam::DVec3;
use rayon::prelude::*;

use crate::kernels::select::Ranked;
use crate::kernels::sun::{GLINT_CONTRAST, LARGEST_RADIUS, LEAST_GAP, NEIGHBOURHOOD};
use crate::texels::{Cone, Glints, Meter};

/// The points that stand for the bright texels where lamps are compared.
const SAMPLES: usize = 1024;

pub(super) struct BrightPatch {
    pub axis: DVec3,
    /// The angle from there to its farthest texel.
    pub reach: f64,
    pub glints: Glints,
    /// Roughly its ∫ luminance dω.
    pub light: f64,
}

#[derive(Clone, Copy)]
struct Spot {
    direction: DVec3,
    luminance: f32,
    position: u32,
}

/// It starts from a texel for which `may_start` holds, and may grow past those.
pub(super) fn strongest(
    bright: &[Ranked],
    meter: &Meter,
    may_start: Option<&(dyn Fn(DVec3) -> bool + Sync)>,
) -> Option<BrightPatch> {
    let spot = |texel: &Ranked| Spot {
        direction: meter.direction_of(texel.position),
        luminance: f32::from_bits(texel.key),
        position: texel.position,
    };
    let chosen = may_start.map(|may_start| only(bright, meter, may_start));
    let chosen = chosen.as_deref().unwrap_or(bright);
    // Equal steps along the scanned light give points that each stand for as much of it.
    let total = chosen.last()?.light_so_far;
    let sample = |i: usize| {
        let light = total * ((i as f32 + 0.5) / SAMPLES as f32);
        let index = chosen.partition_point(|texel| texel.light_so_far < light);
        spot(&chosen[index.min(chosen.len() - 1)])
    };
    let samples = Vec::from_iter((0..SAMPLES).map(sample));
    let neighbours = |centre: &&Spot| near(&samples, centre.direction, NEIGHBOURHOOD).count();
    let busiest = samples.iter().rev().max_by_key(neighbours)?.direction;
    let crowd = Vec::from_iter(near(&samples, busiest, NEIGHBOURHOOD));

    let nearby = libm::cos(5.0 * LARGEST_RADIUS + NEIGHBOURHOOD);
    let texels = bright.par_iter().map(spot).filter(|spot| spot.direction.dot(busiest) >= nearby);
    let mut texels: Vec<_> = texels.collect();
    let gap = (2.5 * meter.texel_side()).max(LEAST_GAP);
    let moment = |Spot { direction, luminance, position }| {
        let width = meter.mapping.width;
        direction
            * f64::from(luminance)
            * meter.mapping.solid_angle(position % width, position / width)
    };
    let grow = |seed: DVec3, texels: &[Spot], samples: &[Spot]| {
        // The samples' own middle strays, which would move the edge of a wide glow.
        let members = near(texels, seed, reach(texels, seed, gap));
        let axis = members.map(moment).sum::<DVec3>().normalize_or(seed);
        let reach = reach(texels, axis, gap);
        (axis, reach, Vec::from_iter(near(samples, axis, reach)))
    };
    // Both seeds are on a lamp and not between two. The hottest may be on a mere glint, but the
    // medoid is on whichever has most of the light.
    let patches = [medoid(&crowd), crowd[0].direction].map(|seed| grow(seed, &texels, &samples));
    let (mut axis, mut reach, mut members) =
        patches.into_iter().max_by_key(|patch| patch.2.len())?;

    let (centre, radius) = core_of(&members, axis);
    let side = meter.texel_side();
    let [(tight, above_tight), wide] = [radius, 2.0 * radius].map(|radius| {
        let radius = radius + side / 2.0;
        let hottest = near(&texels, centre, radius).map(|spot| spot.luminance).reduce(f32::max);
        (radius, hottest.map_or(f32::MAX, |hottest| (hottest * GLINT_CONTRAST).min(f32::MAX)))
    });
    // An even disc ends at 1.4 times the core's radius, and a Gaussian glow has fallen to 6% at twice. Nearer
    // than that, only a hot texel that stands alone is a glint.
    let hot =
        Vec::from_iter(near(&texels, axis, reach).filter(|it| it.luminance > above_tight).take(2));
    let is_alone = |hot: &Spot| {
        near(&texels, hot.direction, 1.5 * side)
            .filter(|it| it.luminance > hot.luminance / 8.0)
            .count()
            == 1
    };
    let (radius, above) =
        if matches!(&hot[..], [hot] if is_alone(hot)) { (tight, above_tight) } else { wide };
    if near(&texels, axis, reach).any(|spot| spot.luminance > above) {
        texels.retain(|spot| spot.luminance <= above);
        members.retain(|spot| spot.luminance <= above);
        (axis, reach, members) = grow(centre, &texels, &members);
    }
    let glints = Glints { beyond: Cone::new(axis, radius).reach, above };
    let light = f64::from(total) * members.len() as f64 / SAMPLES as f64;
    Some(BrightPatch { axis, reach, glints, light })
}

/// Some of the texels, with their light scanned anew.
fn only(bright: &[Ranked], meter: &Meter, keeps: &(dyn Fn(DVec3) -> bool + Sync)) -> Vec<Ranked> {
    let (mut kept, mut weight_before, mut light) = (Vec::new(), 0, 0.0);
    for texel in bright {
        let weight =
            texel.weight_so_far - std::mem::replace(&mut weight_before, texel.weight_so_far);
        if keeps(meter.direction_of(texel.position)) {
            let solid_angle = weight as f64 / f64::from(meter.weight_per_steradian);
            light += f64::from(f32::from_bits(texel.key)) * solid_angle;
            kept.push(Ranked { light_so_far: light as f32, ..*texel });
        }
    }
    kept
}

fn near(spots: &[Spot], centre: DVec3, angle: f64) -> impl Iterator<Item = Spot> {
    let least = libm::cos(angle.min(PI)) - 1e-6;
    spots.iter().copied().filter(move |spot| spot.direction.dot(centre) >= least)
}

/// The point that is nearest to all others.
fn medoid(samples: &[Spot]) -> DVec3 {
    let directions = || samples.iter().map(|spot| spot.direction);
    let costs = directions().map(|own| (own, directions().map(|d| d.distance(own)).sum::<f64>()));
    costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(DVec3::Y, |(direction, _)| direction)
}

/// The centre of the densest half of the light, which a glint cannot move, and that half's radius.
fn core_of(members: &[Spot], axis: DVec3) -> (DVec3, f64) {
    if members.is_empty() {
        return (axis, 0.0);
    }
    let (mut centre, mut radius) = (medoid(members), 0.0);
    let mut directions = Vec::from_iter(members.iter().map(|spot| spot.direction));
    for _ in 0..4 {
        directions.sort_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        let half = &directions[..directions.len().div_ceil(2)];
        radius = half[half.len() - 1].distance(centre);
        centre = half.iter().sum::<DVec3>().normalize_or(centre);
    }
    (centre, radius)
}

/// How far from `centre` the texels go on before the first ring, `gap` wide, with none in it.
fn reach(texels: &[Spot], centre: DVec3, gap: f64) -> f64 {
    let mut farthest = vec![None::<f64>; (2.5 * LARGEST_RADIUS / gap).ceil() as usize];
    for texel in texels {
        let chord = texel.direction.distance(centre);
        if let Some(ring) = farthest.get_mut((chord / gap) as usize) {
            *ring = Some(ring.map_or(chord, |most| most.max(chord)));
        }
    }
    let rings = farthest.into_iter().skip_while(Option::is_none).map_while(|ring| ring);
    2.0 * libm::asin((rings.last().unwrap_or_default() / 2.0).min(1.0))
}
