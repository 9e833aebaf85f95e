//! Finds suns: the strongest patches of bright texels that are small enough to be directions.

mod measure;
mod patch;

use std::borrow::Cow;
use std::f64::consts::PI;

use glam::{DVec3, Vec3};

use self::measure::measure;
use self::patch::BrightPatch;
use crate::bake::run::Run;
use crate::kernels::select::{Ranked, select};
use crate::kernels::sun::{
    CONTRAST, FAINT_CONTRAST, FAINT_SUNS_SHARE, LARGEST_RADIUS, LEAST_SHARE, MOST_PASSED_OVER,
};
use crate::texels::{Cone, Edited, Hole, Meter, Texels};
use crate::{Light, Result};

/// How far from where it was pointed at a sun may be, in degrees, and its least share there. The nearest
/// light wins, unless it is a mere speck.
const POINTING: [(f64, f64); 4] =
    [(3.0, LEAST_SHARE), (7.0, LEAST_SHARE), (15.0, LEAST_SHARE), (15.0, LEAST_SHARE / 10.0)];

/// As a step between keys.
const TWO_STOPS: u32 = 2 << 23;

#[derive(Clone, Copy)]
pub(in crate::bake) struct Sun {
    pub light: Light,
    pub hole: Hole,
    /// Its ∫ luminance dω.
    pub strength: f64,
}

/// What to look for.
#[derive(Clone, Copy)]
pub(in crate::bake) struct SunSearch<'a, 'run> {
    pub run: &'a Run<'run>,
    pub texels: &'a dyn Texels,
    pub meter: &'a Meter,
    /// The map's ∫ luminance dω.
    pub light: f64,
    /// In the scene's directions, before any edit turns them.
    pub near: Option<DVec3>,
    /// In the map's directions, where all below the horizon is black and does not count.
    pub up: Option<Vec3>,
}

#[derive(Clone, Copy)]
struct Wanted {
    /// The least of the map's light.
    share: f64,
    /// Where its patch starts.
    within: Option<Cone>,
    must_stand_alone: bool,
}

/// The keys of bright texels, in a map with this total light.
pub(super) fn bright_keys(light: f64) -> [u32; 2] {
    [least_key(CONTRAST, light), f32::MAX.to_bits()]
}

fn least_key(contrast: f64, light: f64) -> u32 {
    ((contrast * light / (4.0 * PI)) as f32).clamp(f32::MIN_POSITIVE, f32::MAX).to_bits()
}

impl SunSearch<'_, '_> {
    /// Each is looked for in what the earlier ones leave, so their holes are to be painted in this order.
    pub fn several(self, most: u32) -> Result<Vec<Sun>> {
        let mut suns = Vec::from_iter(self.first(None)?);
        while (1..most as usize).contains(&suns.len()) {
            let holes = suns.iter().map(|sun| sun.hole).collect();
            let rest = Edited::new(self.texels, self.meter, holes, None);
            // What float32 has lost beside a sun is no light to measure a lamp against.
            let light = self.light - suns.iter().map(|sun| sun.strength).sum::<f64>();
            let light = light.max(1e-5 * self.light);
            let search = SunSearch { texels: &rest, light, near: None, ..self };
            let Some(next) = search.find(CONTRAST, None, &suns)? else { break };
            suns.push(next);
        }
        Ok(suns)
    }

    /// `selected`, where an earlier pass made one, is a selection that includes the [`bright_keys`].
    pub fn first(self, selected: Option<&[Ranked]>) -> Result<Option<Sun>> {
        match self.find(CONTRAST, selected, &[])? {
            None => self.find(FAINT_CONTRAST, None, &[]),
            sun => Ok(sun),
        }
    }

    fn find(
        &self,
        contrast: f64,
        selected: Option<&[Ranked]>,
        earlier: &[Sun],
    ) -> Result<Option<Sun>> {
        let (ranked, lowest) = self.bright_texels(least_key(contrast, self.light), selected)?;
        let Some(near) = self.near else {
            let wanted =
                Wanted { share: LEAST_SHARE, within: None, must_stand_alone: contrast < CONTRAST };
            return self.find_among(&ranked, lowest, wanted, earlier);
        };
        let near = self.run.environment.pose.transpose() * near;
        let mut in_turn = POINTING.into_iter().map(|(degrees, share)| {
            let within = Some(Cone::new(near, degrees.to_radians()));
            self.find_among(
                &ranked,
                lowest,
                Wanted { share, within, must_stand_alone: false },
                earlier,
            )
        });
        in_turn.find_map(Result::transpose).transpose()
    }

    /// `lowest` is the key from which texels count as bright.
    fn find_among(
        &self,
        ranked: &[Ranked],
        lowest: u32,
        Wanted { share, within: pointed, must_stand_alone }: Wanted,
        earlier: &[Sun],
    ) -> Result<Option<Sun>> {
        let least = share * self.light;
        let mut passed_over = Vec::<Cone>::new();
        while passed_over.len() <= MOST_PASSED_OVER {
            let may_start = |direction| {
                pointed.is_none_or(|cone| cone.holds(direction))
                    && !passed_over.iter().any(|cone| cone.holds(direction))
            };
            let is_narrowed = pointed.is_some() || !passed_over.is_empty();
            let mut widest = None;
            // A large lamp or a wide glow may hide a sun that is brighter still.
            for first in (lowest..=f32::MAX.to_bits()).step_by(TWO_STOPS as usize) {
                let bright = &ranked[..ranked.partition_point(|texel| texel.key >= first)];
                let all = bright.last().map_or(0.0, |last| f64::from(last.light_so_far));
                if all < least {
                    break;
                }
                let patch = patch::strongest(bright, self.meter, is_narrowed.then_some(&may_start));
                let Some(patch) = patch.filter(|patch| patch.light >= least / 2.0) else { break };
                let is_compact = patch.reach <= 1.2 * LARGEST_RADIUS;
                if must_stand_alone && !(is_compact && patch.light >= FAINT_SUNS_SHARE * all) {
                    return Ok(None);
                }
                widest.get_or_insert(Cone::new(patch.axis, patch.reach + self.meter.texel_side()));
                if is_compact && !self.is_glow(&patch, earlier) {
                    let sun = measure(self, &patch, f32::from_bits(first))?;
                    let radius =
                        |sun: &Sun| f64::from(sun.light.angular_radius_degrees.to_radians());
                    match sun {
                        Some(sun) if radius(&sun) > LARGEST_RADIUS => {}
                        Some(sun) if sun.strength >= least => return Ok(Some(sun)),
                        _ => break,
                    }
                }
            }
            let Some(widest) = widest.filter(|_| !must_stand_alone) else { break };
            passed_over.push(widest);
        }
        Ok(None)
    }

    /// From a key up, or from a higher one where they would be too many.
    fn bright_texels<'a>(
        &self,
        mut first: u32,
        selected: Option<&'a [Ranked]>,
    ) -> Result<(Cow<'a, [Ranked]>, u32)> {
        if let Some(selected) = selected {
            return Ok((selected.into(), first));
        }
        while first <= f32::MAX.to_bits() {
            match select(
                self.run.processor,
                self.texels,
                self.meter,
                &[[first, f32::MAX.to_bits()]],
            )? {
                Some(ranked) => return Ok((ranked.into(), first)),
                None => first += TWO_STOPS,
            }
        }
        Ok((Cow::default(), first))
    }

    /// Whether a patch is what is left around an earlier sun: it lies over that, or within its glow.
    fn is_glow(&self, patch: &BrightPatch, earlier: &[Sun]) -> bool {
        let bright = f32::from_bits(least_key(FAINT_CONTRAST, self.light));
        earlier.iter().any(|Sun { hole, .. }| {
            let radius = 2.0 * libm::asin(f64::from(hole.cone.reach).sqrt() / 2.0);
            let glow =
                if self.meter.luminance_of(hole.fill) >= bright { 2.0 * radius } else { 0.0 };
            Cone::new(patch.axis, patch.reach + glow).holds(hole.cone.axis.as_dvec3())
        })
    }
}
