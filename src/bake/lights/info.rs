//! What is in a map.

use std::f64::consts::PI;

use glam::DVec3;

use super::sun::{self, SunSearch};
use super::{Clamped, percentile};
use crate::bake::harmonics::too_much_light;
use crate::bake::run::Run;
use crate::bake::workload::Workload;
use crate::kernels::select::select;
use crate::kernels::survey::{Bins, Survey, survey};
use crate::lighting::Grade;
use crate::texels::{Meter, Texels};
use crate::write::json::short;
use crate::write::stored::{StoredLight, StoredShape};
use crate::{Baker, EditRecord, Edits, Environment, Light, Report, Result, Shape};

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
    /// The sun that was taken out before the statistics were.
    pub extracted_sun: Option<Light>,
    /// Every light that was taken out, and the steps that were applied.
    pub record: EditRecord,
    /// What the clamp did.
    pub clamped: Option<Clamped>,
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

impl Info {
    /// The report that `docs/lights.md` describes.
    pub fn to_json(&self) -> String {
        let figures = &self.statistics;
        let percentiles =
            figures.percentiles.iter().map(|(percent, level)| (percent.to_string(), short(level)));
        let mut report = serde_json::json!({
            "version": 1,
            "format": self.format,
            "source": StoredShape::new(self.shape),
            "color_space": self.color_space,
            "luminance": {
                "minimum": short(figures.minimum),
                "maximum": short(figures.maximum),
                "mean": short(figures.mean),
                "percentiles": percentiles.collect::<serde_json::Map<_, _>>(),
                "range_stops": short(figures.range_stops),
            },
            "texels": {"nan": figures.nan_texels, "infinite": figures.infinite_texels, "negative": figures.negative_texels},
            "brightest_direction": short(figures.brightest_direction),
            "sun": short(figures.sun.map(StoredLight::new)),
            "sun_share": short(figures.sun_share),
            "looks_clipped": figures.looks_clipped,
        });
        if let Some(sun) = self.extracted_sun {
            report["extracted_sun"] = short(StoredLight::new(sun));
            report["suns"] =
                short(Vec::from_iter(self.record.suns.iter().copied().map(StoredLight::new)));
        }
        if !self.record.steps.is_empty() {
            report["edits"] = short(&self.record.steps);
        }
        format!("{report:#}\n")
    }
}

impl Baker {
    /// Describes a map.
    pub fn info(&self, environment: &Environment<'_>) -> Result<Info> {
        self.info_after(environment, &Edits::default())
    }

    /// Describes what some edits leave of a map.
    pub fn info_after(&self, environment: &Environment<'_>, edits: &Edits) -> Result<Info> {
        edits.check()?;
        let workload = Workload::reading(edits);
        let workload = Workload { passes: workload.passes + 2, ..workload };
        // Here, pointing at a sun only chooses the one that is described.
        let only_points = !edits.extract_sun && edits.suns.is_none();
        let near = edits.toward_sun().filter(|_| only_points);
        let sun_near = edits.sun_near.filter(|_| !only_points || edits.sun_azimuth.is_some());
        let edits = &Edits { sun_near, ..*edits };
        let ((statistics, record, clamped), report) = self.run(environment, workload, |run| {
            let layer = run.only_layer()?;
            let meter = layer.meter();
            let map = edits.apply(run, layer, &meter, 1)?;
            let mut statistics =
                statistics(run, &map.rest, &map.tinted_meter(), near)?.graded(&map.grade)?;
            // A clamp makes a flat top of its own.
            statistics.looks_clipped &= edits.clamp.is_none() || layer.is_clipped();
            Ok((statistics, map.record()?, map.clamped()))
        })?;
        Ok(Info {
            format: environment.format.clone(),
            color_space: environment.color_space.clone(),
            shape: environment.shape,
            statistics,
            extracted_sun: record.suns.first().copied(),
            record,
            clamped,
            report,
        })
    }
}

impl Statistics {
    /// After the edits' turn and gain.
    fn graded(mut self, grade: &Grade) -> Result<Self> {
        let levels = [&mut self.minimum, &mut self.maximum, &mut self.mean];
        for level in levels.into_iter().chain(self.percentiles.iter_mut().map(|(_, level)| level)) {
            *level = (f64::from(*level) * grade.gain) as f32;
        }
        let posed = |light| grade.light_without_tint(light);
        let brightest = Light {
            direction: self.brightest_direction,
            irradiance: [0.0; 3],
            angular_radius_degrees: 0.0,
        };
        self.brightest_direction = posed(brightest)?.direction;
        self.sun = self.sun.map(posed).transpose()?;
        if self.maximum.is_finite() { Ok(self) } else { Err(too_much_light()) }
    }
}

fn statistics(
    run: &Run<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    near: Option<DVec3>,
) -> Result<Statistics> {
    let layer = run.only_layer()?;
    let survey = survey(run.processor, texels, meter, Bins::ALL)?;
    if !(survey.light as f32).is_finite() {
        return Err(too_much_light());
    }
    let mut ranges = PERCENTS.map(|percent| percentile::keys_of(&survey, percent)).to_vec();
    ranges.push(sun::bright_keys(survey.light));
    let selected = select(run.processor, texels, meter, &ranges)?;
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
    let sun =
        SunSearch { run, texels, meter, light: survey.light, near, up: None }.first(selected)?;
    let stops = |least: f32| libm::log2(f64::from(survey.most) / f64::from(least)) as f32;
    let bad = layer.census().cloned().unwrap_or_default();
    let brightest = run.environment.pose * meter.direction_of(survey.brightest);
    Ok(Statistics {
        minimum: survey.least,
        maximum: survey.most,
        mean: (survey.light / (4.0 * PI)) as f32,
        looks_clipped: layer.is_clipped() || has_flat_top(&survey, meter, percentiles[0].1),
        percentiles,
        range_stops: survey.least_lit.map_or(0.0, stops),
        nan_texels: bad.nan,
        infinite_texels: bad.infinite,
        negative_texels: bad.negative,
        brightest_direction: brightest.as_vec3().to_array(),
        sun: sun.map(|sun| sun.light),
        sun_share: sun.map_or(0.0, |sun| (sun.strength / survey.light).min(1.0) as f32),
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
