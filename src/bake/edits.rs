//! The one list of what can be done to a map's light, which every job takes.

use glam::DVec3;

use super::lights::Clamp;
use crate::color::LUMINANCE;
use crate::lighting::Grade;
use crate::{
    Adjustments, AppliedEdit, Error, Light, Lighting, Probe, Result, Setting, Warning, WarningKind,
    message,
};

/// Above this elevation, in degrees, rounding would decide a sun's azimuth.
const OVERHEAD: f32 = 89.8;

/// Changes to a map's light, in the order in which they apply. The default changes nothing.
///
/// The options of every job hold one, those of `ibl` in their `light`, and lend it their dot:
///
/// ```
/// use shbake::{BakeOptions, ConvertOptions, Layout};
///
/// let mut bake = BakeOptions::default();
/// bake.extract_sun = true;
/// bake.rotate = [90.0, 0.0, 0.0];
/// let mut sunless_cross = ConvertOptions::new(Layout::Cross);
/// sunless_cross.edits = bake.edits;
/// assert!(sunless_cross.extract_sun);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Edits {
    /// Whether to take the sun, if there is one, out of the map, and give it as a directional light.
    pub extract_sun: bool,
    /// Takes out up to so many compact lights, from 1 to [`Self::MOST_SUNS`], in place of one sun.
    pub suns: Option<u32>,
    /// The azimuth and the elevation, in degrees and in the map as it is stored, within 15° of which the
    /// sun is. It is taken out, unless it is only wanted for `sun_azimuth`.
    pub sun_near: Option<[f32; 2]>,
    /// A limit on each texel's luminance.
    pub clamp: Option<Clamp>,
    /// Yaw, pitch and roll in degrees, as in [`Sh::rotated`](crate::Sh::rotated).
    pub rotate: [f32; 3],
    /// Turns the map about +Y until its sun has this [azimuth](Light::azimuth_degrees).
    pub sun_azimuth: Option<f32>,
    /// A factor for each channel.
    pub tint: Option<[f32; 3]>,
    /// An albedo from 0 to 1. All below the horizon becomes albedo × E(+Y)/π, where E includes the suns.
    pub ground: Option<[f32; 3]>,
    /// Scales the light until the luminance of E(+Y), with the suns, is this.
    pub normalize: Option<f32>,
    /// Stops of exposure: the light is multiplied by 2 to this power.
    pub exposure: f32,
}

/// What the edits of one map came to.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EditRecord {
    /// Every light that was taken out, in shbake's frame. The result's `sun` is the first.
    pub suns: Vec<Light>,
    /// The steps, in their order.
    pub steps: Vec<AppliedEdit>,
}

/// Lets a job's options, which have a field `edits`, be used as those.
macro_rules! lend_edits {
    ($options:ty) => {
        impl std::ops::Deref for $options {
            type Target = $crate::Edits;

            fn deref(&self) -> &$crate::Edits {
                &self.edits
            }
        }

        impl std::ops::DerefMut for $options {
            fn deref_mut(&mut self) -> &mut $crate::Edits {
                &mut self.edits
            }
        }
    };
}
pub(super) use lend_edits;

impl Edits {
    /// The most lights that can be taken out.
    pub const MOST_SUNS: u32 = 16;

    /// Checks the numbers, so that a wrong call is known before a map is decoded.
    pub fn check(&self) -> Result<()> {
        self.clamp.map_or(Ok(()), Clamp::check)?;
        let most = Self::MOST_SUNS;
        let is_factor = |value: &f32| (0.0..=f32::MAX).contains(value);
        let rules = [
            (
                Setting::Suns,
                self.suns.is_none_or(|suns| (1..=most).contains(&suns)),
                &*format!("a number from 1 to {most}"),
            ),
            (
                Setting::SunNear,
                self.sun_near.is_none_or(|[around, up]| around.is_finite() && up.abs() <= 90.0),
                "an azimuth, and then an elevation from -90 to 90, in degrees",
            ),
            (
                Setting::SunAzimuth,
                self.sun_azimuth.is_none_or(f32::is_finite),
                "a finite number of degrees",
            ),
            (
                Setting::Tint,
                self.tint.is_none_or(|tint| tint.iter().all(is_factor) && tint != [0.0; 3]),
                "three factors that are not negative and not all 0, such as 1,0.9,0.8",
            ),
            (
                Setting::Ground,
                self.ground.iter().flatten().all(|albedo| (0.0..=1.0).contains(albedo)),
                "a linear albedo from 0 to 1, such as 0.2",
            ),
            (
                Setting::Normalize,
                self.normalize.is_none_or(|level| is_factor(&level) && level > 0.0),
                "an irradiance above 0, such as 3.1416 for a white floor to show as 1",
            ),
        ];
        match rules.into_iter().find(|(_, holds, _)| !holds) {
            Some((setting, _, takes)) => Err(Error::invalid(message!(setting, " takes {takes}"))),
            None => self.adjustments().check(1),
        }
    }

    /// The rotation and the exposure alone.
    pub fn adjustments(&self) -> Adjustments {
        Adjustments { rotate: self.rotate, exposure: self.exposure, ..Adjustments::default() }
    }

    /// The most lights that they take out.
    pub fn suns_to_take(&self) -> u32 {
        let is_picked = self.sun_near.is_some() && self.sun_azimuth.is_none();
        self.suns.unwrap_or((self.extract_sun || is_picked).into())
    }

    /// One of them that works on texels, and so not on light that is baked already.
    pub fn needing_texels(&self) -> Option<Setting> {
        let is_percentile = matches!(self.clamp, Some(Clamp::Percentile(_)));
        let settings = [
            (Setting::ClampPercentile, is_percentile),
            (Setting::Clamp, self.clamp.is_some()),
            (Setting::ExtractSun, self.extract_sun),
            (Setting::Suns, self.suns.is_some()),
            (Setting::SunNear, self.sun_near.is_some()),
            (Setting::Ground, self.ground.is_some()),
        ];
        settings.into_iter().find_map(|(setting, is_set)| is_set.then_some(setting))
    }

    /// Edits light that is baked already. The sun and the level are those that it stores. On an error,
    /// such as for an edit that [needs texels](Self::needing_texels), nothing has changed.
    pub fn apply_to_lighting(&self, lighting: &mut Lighting) -> Result<Vec<Warning>> {
        self.check()?;
        lighting.check()?;
        if let Some(setting) = self.needing_texels() {
            return Err(Error::invalid(message!(
                setting,
                " works on texels, and a .sh9 file has none; give the map itself"
            )));
        }
        let mut warnings = Vec::new();
        if !self.measures() {
            let grade = self.graded(self.turned(None, &mut warnings), None, &mut warnings);
            lighting.probes = grade.probes(&lighting.probes)?;
            return Ok(warnings);
        }
        let edit = |probe: &Probe| {
            let grade = self.turned(probe.sun, &mut warnings);
            let level = probe.irradiance(grade.up().as_vec3()).as_dvec3();
            self.graded(grade, Some(level), &mut warnings).probes(std::slice::from_ref(probe))
        };
        lighting.probes = lighting.probes.iter().map(edit).collect::<Result<Vec<_>>>()?.concat();
        warnings.dedup();
        Ok(warnings)
    }

    /// Whether a map has to be read before they can apply, or its texels changed.
    pub(super) fn measures(&self) -> bool {
        self.needing_texels().is_some() || self.sun_azimuth.is_some() || self.normalize.is_some()
    }

    pub(super) fn suns_to_find(&self) -> u32 {
        self.suns_to_take().max(self.sun_azimuth.is_some().into())
    }

    pub(super) fn needs_level(&self) -> bool {
        self.ground.is_some() || self.normalize.is_some()
    }

    /// About how often they read the map before a job can.
    pub(super) fn passes(&self) -> u32 {
        let suns = self.suns_to_find().min(3);
        self.clamp.map_or(0, Clamp::passes) + suns.min(1) + 2 * suns + u32::from(self.needs_level())
    }

    /// The steps that turn the map, whose sun this is.
    pub(super) fn turned(&self, sun: Option<Light>, warnings: &mut Vec<Warning>) -> Grade {
        let mut grade = Grade::default();
        grade.rotate(self.rotate);
        match (self.sun_azimuth, sun) {
            (Some(_), Some(sun)) if grade.turned(sun).elevation_degrees().abs() > OVERHEAD => {
                let message =
                    message!("the sun is at a pole, so ", Setting::SunAzimuth, " turned nothing");
                warnings.push(Warning::new(WarningKind::UnusedOption, message));
            }
            (Some(azimuth), Some(sun)) => grade.turn_to(azimuth, sun),
            (Some(_), None) => warnings.push(Warning::new(
                WarningKind::NoSun,
                message!("there is no sun, so ", Setting::SunAzimuth, " turned nothing"),
            )),
            _ => {}
        }
        grade
    }

    /// Adds the steps that follow those. `level` is E(+Y) after them, where that is needed.
    pub(super) fn graded(
        &self,
        mut grade: Grade,
        level: Option<DVec3>,
        warnings: &mut Vec<Warning>,
    ) -> Grade {
        self.tint.inspect(|&tint| grade.tint(tint));
        let level = level.unwrap_or_default() * grade.tint;
        if let Some(ground) = self.ground {
            let radiance = ground_radiance(ground, level).as_vec3().to_array();
            grade.steps.push(AppliedEdit::Ground { ground, radiance });
        }
        match (self.normalize, LUMINANCE.dot(level)) {
            (Some(wanted), level) if level > 0.0 => grade.normalize(wanted, level),
            (Some(_), _) => warnings.push(Warning::new(
                WarningKind::UnusedOption,
                message!(Setting::Normalize, " has no effect, as no light comes from above"),
            )),
            _ => {}
        }
        grade.expose(self.exposure);
        grade
    }
}

/// What a diffuse floor shows under this E(+Y).
pub(super) fn ground_radiance(albedo: [f32; 3], level: DVec3) -> DVec3 {
    glam::Vec3::from(albedo).as_dvec3() * level / std::f64::consts::PI
}
