//! The main job: an environment's spherical harmonics.

use std::f64::consts::PI;
use std::path::Path;

use super::lights::{Clamp, Clamped, clamp, sun};
use super::run::{Layer, Run, on_processor};
use super::workload::Workload;
use super::{Baker, Report};
use crate::cpu::lights::Edited;
use crate::measure::{Meter, REC709_LUMINANCE};
use crate::sh::MAX_BANDS;
use crate::texels::Texels;
use crate::{Environment, Error, ErrorKind, Lighting, Probe, ReadOptions, Result, Sh};

/// What to bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeOptions {
    /// From 1 to 8. The default, 3, gives SH9.
    pub bands: usize,
    /// A limit on each texel's luminance.
    pub clamp: Option<Clamp>,
    /// Whether to take the sun, if there is one, out of the coefficients and into
    /// [`Probe::sun`](crate::Probe::sun).
    pub extract_sun: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { bands: 3, clamp: None, extract_sun: false }
    }
}

/// The result of [`Baker::bake`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The coefficients of each probe.
    pub lighting: Lighting,
    /// What the clamp did to each probe. Empty without a clamp.
    pub clamped: Vec<Clamped>,
    /// Warnings, and what did the work.
    pub report: Report,
}

impl Baked {
    /// The first probe's coefficients. Only a cube array has more probes.
    pub fn sh(&self) -> &Sh {
        &self.lighting.probes[0].sh
    }
}

/// Bakes an image, or a folder of six faces, to SH9 with the default options.
///
/// ```
/// use shbake::glam::Vec3;
///
/// let baked = shbake::bake("assets/sun_and_sky.exr")?;
/// let (up, down) = (baked.sh().irradiance(Vec3::Y), baked.sh().irradiance(-Vec3::Y));
/// assert!(up.cmpgt(down).all());
/// # Ok::<(), shbake::Error>(())
/// ```
pub fn bake(path: impl AsRef<Path>) -> Result<Baked> {
    Baker::default()
        .bake(&Environment::open(path, &ReadOptions::default())?, &BakeOptions::default())
}

impl Baker {
    /// Projects an environment to spherical harmonics.
    pub fn bake(&self, environment: &Environment<'_>, options: &BakeOptions) -> Result<Baked> {
        options.check()?;
        let texels = environment.mapping.texel_count() * environment.layers.len() as u64;
        let workload = Workload { passes: options.passes(), ..Workload::projection(texels) };
        let (probes, report) = self.run(environment, workload, |run| {
            let meter = (options.clamp.is_some() || options.extract_sun).then(|| run.meter());
            let bake = |layer: &Layer<'_>| match &meter {
                None => Ok((Probe::new(harmonics(run, layer, options.bands)?), None)),
                Some(meter) => split_light(run, layer, meter, options)
                    .map(|split| (split.probe, split.clamped)),
            };
            run.layers.iter().map(bake).collect::<Result<Vec<_>>>()
        })?;
        let clamped = probes.iter().filter_map(|&(_, clamped)| clamped).collect();
        let probes = probes.into_iter().map(|(probe, _)| probe).collect();
        let (source, sun_extracted) = (environment.shape, options.extract_sun);
        Ok(Baked { lighting: Lighting { source, probes, sun_extracted }, clamped, report })
    }
}

impl BakeOptions {
    pub(super) fn check(&self) -> Result<()> {
        if !(1..=MAX_BANDS).contains(&self.bands) {
            return Err(Error::invalid(format!(
                "cannot bake {} bands; choose from 1 to {MAX_BANDS}",
                self.bands
            )));
        }
        self.clamp.map_or(Ok(()), Clamp::check)
    }

    pub(super) fn passes(&self) -> u32 {
        1 + self.clamp.map_or(0, Clamp::passes) + if self.extract_sun { 3 } else { 0 }
    }
}

/// One probe's light after its clamp, with and without the sun.
pub(super) struct SplitLight<'a> {
    pub whole: Edited<'a>,
    pub rest: Edited<'a>,
    pub probe: Probe,
    pub clamped: Option<Clamped>,
}

pub(super) fn split_light<'a>(
    run: &Run<'_>,
    texels: &'a dyn Texels,
    meter: &'a Meter,
    options: &BakeOptions,
) -> Result<SplitLight<'a>> {
    let whole = clamp::apply(run, texels, meter, options.clamp)?;
    let mut probe = Probe::new(harmonics(run, &whole, options.bands)?);
    let light = REC709_LUMINANCE.dot(probe.sh.to_f64()[0]) * (4.0 * PI).sqrt();
    let sun = if options.extract_sun { sun::find(run, &whole, meter, light, None)? } else { None };
    let rest = whole.with_hole(sun.map(|sun| sun.hole));
    if let Some(sun) = sun {
        probe = Probe { sh: harmonics(run, &rest, options.bands)?, sun: Some(sun.light) };
    }
    Ok(SplitLight { clamped: Clamped::of(&whole), whole, rest, probe })
}

/// The coefficients of clean texels, in Rec.709.
pub(super) fn harmonics(run: &Run<'_>, texels: &dyn Texels, bands: usize) -> Result<Sh> {
    let Environment { mapping, to_rec709, .. } = run.environment;
    let stored = on_processor!(run.processor, project(texels, mapping, bands))?;
    let sh = Sh::from_f64(&stored.into_iter().map(|rgb| *to_rec709 * rgb).collect::<Vec<_>>());
    if !sh.coefficients().as_flattened().iter().all(|value| value.is_finite()) {
        return Err(too_much_light());
    }
    Ok(sh)
}

pub(super) fn too_much_light() -> Error {
    Error::new(
        ErrorKind::NotFinite,
        "the map's light adds up to more than a float holds; look for damaged texels, or use --clamp",
    )
}
