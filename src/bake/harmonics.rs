//! The main job: an environment's spherical harmonics.

use std::path::Path;

use super::run::{Run, on_processor};
use super::workload::Workload;
use super::{Baker, Report};
use crate::sh::MAX_BANDS;
use crate::texels::Texels;
use crate::{Environment, Error, ErrorKind, Lighting, Probe, ReadOptions, Result, Sh};

/// What to bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeOptions {
    /// From 1 to 8. The default, 3, gives SH9.
    pub bands: usize,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { bands: 3 }
    }
}

/// The result of [`Baker::bake`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The coefficients of each probe.
    pub lighting: Lighting,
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
        let bands = options.bands;
        if !(1..=MAX_BANDS).contains(&bands) {
            return Err(Error::invalid(format!(
                "cannot bake {bands} bands; choose from 1 to {MAX_BANDS}"
            )));
        }
        let texels = environment.mapping.texel_count() * environment.layers.len() as u64;
        let (probes, report) = self.run(environment, Workload::projection(texels), |run| {
            run.layers.iter().map(|layer| harmonics(run, layer, bands).map(Probe::new)).collect()
        })?;
        Ok(Baked {
            lighting: Lighting { source: environment.shape, probes, sun_extracted: false },
            report,
        })
    }
}

/// The coefficients of clean texels, in Rec.709.
pub(super) fn harmonics(run: &Run<'_>, texels: &dyn Texels, bands: usize) -> Result<Sh> {
    let Environment { mapping, to_rec709, .. } = run.environment;
    let stored = on_processor!(run.processor, project(texels, mapping, bands))?;
    let sh = Sh::from_f64(&stored.into_iter().map(|rgb| *to_rec709 * rgb).collect::<Vec<_>>());
    if !sh.coefficients().as_flattened().iter().all(|value| value.is_finite()) {
        return Err(Error::new(
            ErrorKind::NotFinite,
            "the map's light adds up to more than a float holds; look for damaged texels, or use --clamp",
        ));
    }
    Ok(sh)
}
