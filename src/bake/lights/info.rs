//! What is in a map.

use std::f64::consts::PI;

use super::{percentile, sun};
use crate::bake::harmonics::too_much_light;
use crate::bake::run::{Run, on_processor};
use crate::bake::workload::Workload;
use crate::measure::{Bins, Meter, Survey};
use crate::{Baker, Environment, Light, Report, Result, Shape};

const PERCENTS: [f32; 4] = [50.0, 90.0, 99.0, 99.9];

/// The result of [`Baker::info`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    /// The file format, in words for people.
    pub format: String,
    /// The colour space that the texels were taken to be in, in words for people.
    pub color_space: String,
    /// The layout and the size.
    pub shape: Shape,
    /// What the texels hold.
    pub statistics: Statistics,
    /// Warnings, and what did the work.
    pub report: Report,
}

/// Figures of a map's luminance, after bad texels are replaced. Each texel counts by its solid angle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The least luminance.
    pub minimum: f32,
    /// The greatest luminance.
    pub maximum: f32,
    /// The mean over the sphere.
    pub mean: f32,
    /// For 50, 90, 99 and 99.9: that number, and the least luminance that so many percent of the
    /// sphere do not exceed.
    pub percentiles: Vec<(f32, f32)>,
    /// From the darkest texel that is not black to the brightest.
    pub range_stops: f32,
    /// Texels with a NaN in any channel.
    pub nan_texels: u64,
    /// Texels with an infinity in any channel.
    pub infinite_texels: u64,
    /// Texels with a negative number in any channel.
    pub negative_texels: u64,
    /// The direction of the brightest texel, or of the first of several.
    pub brightest_direction: [f32; 3],
    /// The sun that a bake would extract.
    pub sun: Option<Light>,
    /// The sun's share of all the light, from 0 to 1.
    pub sun_share: f32,
    /// Whether the brightest texels look cut off, so that the map lacks much of its sun's light.
    pub looks_clipped: bool,
}

impl Baker {
    /// Describes a map.
    pub fn info(&self, environment: &Environment<'_>) -> Result<Info> {
        let workload =
            Workload { passes: 3, ..Workload::projection(environment.mapping.texel_count()) };
        let (statistics, report) = self.run(environment, workload, statistics)?;
        Ok(Info {
            format: environment.format.clone(),
            color_space: environment.color_space.clone(),
            shape: environment.shape,
            statistics,
            report,
        })
    }
}

fn statistics(run: &Run<'_>) -> Result<Statistics> {
    let texels = run.only_layer()?;
    let meter = &texels.meter();
    let survey = on_processor!(run.processor, lights::survey(texels, meter, Bins::ALL))?;
    if !(survey.light as f32).is_finite() {
        return Err(too_much_light());
    }
    let mut ranges = PERCENTS.map(|percent| percentile::keys_of(&survey, percent)).to_vec();
    ranges.push(sun::bright_keys(survey.light));
    let selected = on_processor!(run.processor, lights::select(texels, meter, &ranges))?;
    let selected = selected.as_deref();

    let mut percentiles = Vec::new();
    for percent in PERCENTS {
        let luminance = if survey.least == survey.most {
            survey.most
        } else {
            percentile::luminance_at(run, texels, meter, &survey, percent, selected)?
        };
        percentiles.push((percent, luminance));
    }
    let sun = sun::find(run, texels, meter, survey.light, selected)?;
    let stops = |least: f32| libm::log2(f64::from(survey.most) / f64::from(least)) as f32;
    let bad = texels.census().cloned().unwrap_or_default();
    let brightest = run.environment.pose * meter.direction_of(survey.brightest);
    Ok(Statistics {
        minimum: survey.least,
        maximum: survey.most,
        mean: (survey.light / (4.0 * PI)) as f32,
        looks_clipped: texels.is_clipped() || has_flat_top(&survey, meter, percentiles[0].1),
        percentiles,
        range_stops: survey.least_lit.map_or(0.0, stops),
        nan_texels: bad.nan,
        infinite_texels: bad.infinite,
        negative_texels: bad.negative,
        brightest_direction: brightest.as_vec3().to_array(),
        sun: sun.map(|sun| sun.light),
        sun_share: sun.map_or(0.0, |sun| sun.share as f32),
    })
}

/// Clipping piles several texels up in the histogram's top bin. So does the even disc of a painted
/// sun, but that holds much of the light.
fn has_flat_top(survey: &Survey, meter: &Meter, median: f32) -> bool {
    let top = (survey.most.to_bits() >> Bins::ALL.shift) as usize;
    let below = |bins: usize| top.checked_sub(bins).map_or(0, |bin| survey.cumulative[bin]);
    let (plateau, shoulder) = (below(0) - below(1), below(1) - below(17));
    let area = plateau as f64 / f64::from(meter.weight_per_steradian);
    let piled_up = 4 * plateau > shoulder && area > 4.0 * meter.texel_side().powi(2);
    let is_weak = area * f64::from(survey.most) < 0.25 * survey.light;
    piled_up && is_weak && survey.most > median
}
