//! The main job: an environment's spherical harmonics.

use std::f64::consts::PI;
use std::path::Path;

use glam::DMat3;

use super::layer::Layer;
use super::lights::{Clamp, Clamped, clamp, sun};
use super::run::{Run, on_processor};
use super::workload::Workload;
use super::{Baker, Report};
use crate::color::LUMINANCE;
use crate::cpu::lights::Edited;
use crate::measure::Meter;
use crate::sh::{MAX_BANDS, rotate};
use crate::texels::{Texels, until_settled};
use crate::{Environment, Error, ErrorKind, Lighting, Probe, ReadOptions, Result, Sh};

/// What to bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeOptions {
    /// From 1 to 8. The default, 3, gives SH9.
    pub bands: usize,
    /// A limit on each texel's luminance. An extracted sun is taken out before it.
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
            let bake = |layer: &Layer<'_>| {
                if options.clamp.is_none() && !options.extract_sun {
                    let sh = harmonics(run, layer, layer.to_rec709(), options.bands)?;
                    return Ok((Probe::new(sh), None));
                }
                split_light(run, layer, &layer.meter(), options)
                    .map(|split| (split.probe, split.clamped))
            };
            // Each on its own, so that one probe's bad texel does not start all the others again.
            run.layers.iter().map(|layer| until_settled(|| bake(layer))).collect::<Result<Vec<_>>>()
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
    let project = |texels: &dyn Texels| harmonics(run, texels, meter.to_rec709, options.bands);
    let unedited = options.extract_sun.then(|| project(texels)).transpose()?;
    let light = |sh: &Sh| LUMINANCE.dot(sh.to_f64()[0]) * (4.0 * PI).sqrt();
    let sun = unedited.as_ref().map(|sh| sun::find(run, texels, meter, light(sh), None));
    let sun = sun.transpose()?.flatten();

    // The sun comes out first, so that a clamp takes none of its light.
    let sunless = Edited::new(texels, meter, sun.map(|sun| sun.hole), None);
    let limit = clamp::limit(run, &sunless, meter, options.clamp)?;
    let rest = Edited::new(texels, meter, sun.map(|sun| sun.hole), limit);
    let sh = match unedited {
        Some(sh) if sun.is_none() && limit.is_none() => sh,
        _ => project(&rest)?,
    };
    let mut clamped = Clamped::of(&rest);
    if let (Some(clamped), Some(sun)) = (&mut clamped, sun) {
        clamped.removed_share *= 1.0 - sun.share as f32;
    }
    let whole = Edited::new(texels, meter, None, limit);
    Ok(SplitLight { whole, rest, probe: Probe { sh, sun: sun.map(|sun| sun.light) }, clamped })
}

/// The coefficients of clean texels, in Rec.709 and level.
pub(super) fn harmonics(
    run: &Run<'_>,
    texels: &dyn Texels,
    to_rec709: DMat3,
    bands: usize,
) -> Result<Sh> {
    let Environment { mapping, pose, .. } = run.environment;
    let mut stored = on_processor!(run.processor, project(texels, mapping, bands))?;
    if *pose != DMat3::IDENTITY {
        stored = rotate::transform(&stored, *pose);
    }
    let sh = Sh::from_f64(&stored.into_iter().map(|rgb| to_rec709 * rgb).collect::<Vec<_>>());
    if sh.is_finite() { Ok(sh) } else { Err(too_much_light()) }
}

pub(super) fn too_much_light() -> Error {
    Error::new(
        ErrorKind::NotFinite,
        "the map's light adds up to more than a float holds; look for damaged texels, or use --clamp",
    )
}
