//! The main job: an environment's spherical harmonics.

use std::path::Path;

use glam::{DMat3, DVec3};

use super::edits::lend_edits;
use super::layer::Layer;
use super::lights::Clamped;
use super::run::Run;
use super::workload::Workload;
use super::{Baker, Edits, Report};
use crate::kernels::project::{project, project_all};
use crate::sh::{MAX_BANDS, rotate};
use crate::texels::{Texels, until_settled};
use crate::{
    Environment, Error, ErrorKind, Lighting, Probe, ReadOptions, Result, Setting, Sh, message,
};

/// What to bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeOptions {
    /// From 1 to 8. The default, 3, gives SH9.
    pub bands: usize,
    /// An extracted sun goes to [`Probe::sun`](crate::Probe::sun).
    pub edits: Edits,
}

lend_edits!(BakeOptions);

impl Default for BakeOptions {
    fn default() -> Self {
        Self { bands: 3, edits: Edits::default() }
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
        let workload = Workload::reading(&options.edits);
        let (probes, report) = self.run(environment, workload, |run| probes(run, options))?;
        let clamped = probes.iter().filter_map(|&(_, clamped)| clamped).collect();
        let probes = probes.into_iter().map(|(probe, _)| probe).collect();
        let sun_extracted = options.suns_to_take() > 0;
        let mut lighting =
            Lighting { source: environment.shape, probes, sun_extracted, grid: None };
        if !options.measures() {
            options.apply_to_lighting(&mut lighting).map_err(|error| environment.blame(error))?;
        }
        Ok(Baked { lighting, clamped, report })
    }
}

impl BakeOptions {
    pub(crate) fn check(&self) -> Result<()> {
        if !(1..=MAX_BANDS).contains(&self.bands) {
            return Err(Error::invalid(format!(
                "cannot bake {} bands; choose from 1 to {MAX_BANDS}",
                self.bands
            )));
        }
        self.edits.check()
    }
}

fn probes(run: &Run<'_>, options: &BakeOptions) -> Result<Vec<(Probe, Option<Clamped>)>> {
    if !options.measures() {
        let layers = Vec::from_iter(run.layers.iter().map(|layer| layer as &dyn Texels));
        let all = project_all(run.processor, &layers, &run.environment.mapping, options.bands)?;
        let probe = |(stored, layer): (_, &Layer<'_>)| {
            Ok((Probe::new(in_world(run, stored, layer.to_rec709())?), None))
        };
        return all.into_iter().zip(&run.layers).map(probe).collect();
    }
    let probe = |layer: &Layer<'_>| {
        let meter = layer.meter();
        let map = options.apply(run, layer, &meter, options.bands)?;
        Ok((map.probe(map.harmonics(run)?)?, map.clamped()))
    };
    // Each on its own, so that one probe's bad texel does not start all the others again.
    run.layers.iter().map(|layer| until_settled(|| probe(layer))).collect()
}

/// The coefficients of clean texels, in Rec.709 and level.
pub(super) fn harmonics(
    run: &Run<'_>,
    texels: &dyn Texels,
    to_rec709: DMat3,
    bands: usize,
) -> Result<Sh> {
    in_world(run, project(run.processor, texels, &run.environment.mapping, bands)?, to_rec709)
}

pub(super) fn in_world(run: &Run<'_>, mut stored: Vec<DVec3>, to_rec709: DMat3) -> Result<Sh> {
    if run.environment.pose != DMat3::IDENTITY {
        stored = rotate::transform(&stored, run.environment.pose);
    }
    let sh = Sh::from_f64(&stored.into_iter().map(|rgb| to_rec709 * rgb).collect::<Vec<_>>());
    if sh.is_finite() { Ok(sh) } else { Err(too_much_light()) }
}

pub(super) fn too_much_light() -> Error {
    let advice =
        "the map's light adds up to more than a float holds; look for damaged texels, or use ";
    Error::new(ErrorKind::NotFinite, message!(advice, Setting::Clamp.set()))
}
