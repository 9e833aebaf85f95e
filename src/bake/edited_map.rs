//! A map with its edits applied, as every job starts from it.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::edits::ground_radiance;
use super::harmonics::{harmonics, too_much_light};
use super::lights::sun::{Sun, SunSearch};
use super::lights::{Clamped, clamp};
use super::run::Run;
use super::{EditRecord, Edits};
use crate::color::LUMINANCE;
use crate::lighting::Grade;
use crate::texels::{Edited, Ground, Meter, Texels};
use crate::{AppliedEdit, Error, Light, Probe, Result, Setting, Sh, Warning, WarningKind, message};

/// One probe's texels after its clamp and its ground, with its suns and without.
pub(super) struct EditedMap<'a> {
    pub whole: Edited<'a>,
    pub rest: Edited<'a>,
    /// What is left for the job to apply.
    pub grade: Grade,
    /// The harmonics of the rest, if looking for the sun has given them.
    pub known: Option<Sh>,
    meter: &'a Meter,
    /// Those that were taken out, before the grade.
    suns: Vec<Light>,
    /// Of the map's light, from 0 to 1.
    share_of_suns: f64,
    bands: usize,
}

impl Edits {
    /// `bands` are those of [`EditedMap::harmonics`].
    pub(super) fn apply<'a>(
        &self,
        run: &Run<'_>,
        texels: &'a dyn Texels,
        meter: &'a Meter,
        bands: usize,
    ) -> Result<EditedMap<'a>> {
        let unedited =
            (self.suns_to_find() > 0).then(|| harmonics(run, texels, meter.to_rec709, bands));
        let unedited = unedited.transpose()?;
        let light = unedited.as_ref().map(|sh| LUMINANCE.dot(sh.to_f64()[0]) * (4.0 * PI).sqrt());
        // No yaw moves the horizon, so that is known before the sun is.
        let up = self.adjustments().grade().up();
        let up_in_map = (run.environment.pose.transpose() * up).as_vec3();
        let ground = |fill: DVec3| Ground::new(up_in_map, fill.as_vec3().to_array(), meter);
        // What a ground is going to cover is no sun, and no part of one.
        let covered = self.ground.map(|_| ground(DVec3::ZERO));
        let open_sky = &Edited::new(texels, meter, Vec::new(), None).with_ground(covered);
        let (near, horizon) = (self.toward_sun(), covered.map(|ground| ground.up));
        let search = |light| SunSearch { run, texels: open_sky, meter, light, near, up: horizon };
        let found = light.map(|light| search(light).several(self.suns_to_find())).transpose()?;
        let found = found.unwrap_or_default();
        let mut suns = Vec::from_iter(found.iter().map(|sun| sun.light));
        // One that was pointed at stays the first.
        let picked = usize::from(self.sun_near.is_some()).min(suns.len());
        suns[picked..].sort_by(|a, b| b.luminance().total_cmp(&a.luminance()));

        let mut warnings = Vec::from_iter(self.missed(&found));
        let mut grade = self.turned(suns.first().copied(), &mut warnings);
        let taken = if self.suns_to_take() > 0 { &found[..] } else { &[] };
        suns.truncate(taken.len());

        // The suns come out first, so that a clamp takes none of their light.
        let edited = |suns: &[Sun], limit| {
            Edited::new(texels, meter, suns.iter().map(|sun| sun.hole).collect(), limit)
        };
        let limit = clamp::limit(run, &edited(taken, None), meter, self.clamp)?;
        let level = self.needs_level().then(|| {
            let sky = edited(taken, limit).with_ground(Some(ground(DVec3::ZERO)));
            let of_suns = suns.iter().map(|sun| sun.irradiance_on(up)).sum::<DVec3>();
            Ok::<_, Error>(linear_moment(&harmonics(run, &sky, meter.to_rec709, 2)?, up) + of_suns)
        });
        let level = level.transpose()?;
        if level.is_some_and(|level| !level.as_vec3().is_finite()) {
            return Err(too_much_light());
        }
        let ground = self.ground.zip(level).map(|(albedo, level)| {
            ground(meter.to_rec709.inverse() * ground_radiance(albedo, level))
        });

        let first_steps = [
            self.sun_near.map(|sun_near| AppliedEdit::SunNear { sun_near }),
            self.suns.map(|suns| AppliedEdit::Suns { suns }),
            limit.map(|clamp| AppliedEdit::Clamp { clamp }),
        ];
        grade.steps.splice(..0, first_steps.into_iter().flatten());
        let grade = self.graded(grade, level, &mut warnings);
        run.warn(warnings);
        let strength = taken.iter().map(|sun| sun.strength).sum::<f64>();
        Ok(EditedMap {
            whole: edited(&[], limit).with_ground(ground),
            rest: edited(taken, limit).with_ground(ground),
            grade,
            known: unedited.filter(|_| taken.is_empty() && limit.is_none() && ground.is_none()),
            meter,
            suns,
            share_of_suns: light
                .filter(|&all| all > 0.0)
                .map_or(0.0, |all| (strength / all).min(1.0)),
            bands,
        })
    }

    pub(super) fn toward_sun(&self) -> Option<DVec3> {
        let [(sin, cos), (up, outward)] =
            self.sun_near?.map(|degrees| libm::sincos(f64::from(degrees).to_radians()));
        Some(DVec3::new(cos * outward, up, -sin * outward))
    }

    fn missed(&self, found: &[Sun]) -> Option<Warning> {
        let [azimuth, elevation] = self.sun_near.filter(|_| found.is_empty())?;
        let message = message!(
            "there is no compact light within 15° of azimuth {azimuth} and elevation {elevation}; drop ",
            Setting::SunNear.unset(),
            " to see where the lights are"
        );
        Some(Warning::new(WarningKind::NoSun, message))
    }
}

/// ∫ L·(n·d) dω, which the linear band holds exactly. With black below the horizon, that is the irradiance.
fn linear_moment(sh: &Sh, normal: DVec3) -> DVec3 {
    let c = sh.to_f64();
    (c[3] * normal.x + c[1] * normal.y + c[2] * normal.z) * (4.0 * PI / 3.0).sqrt()
}

impl EditedMap<'_> {
    pub fn has_holes(&self) -> bool {
        !self.rest.holes.is_empty()
    }

    /// From its texels to the result's colours.
    pub fn colors(&self) -> DMat3 {
        DMat3::from_diagonal(self.grade.tint) * self.meter.to_rec709 * self.grade.gain
    }

    /// For jobs that go by luminance, which a tint changes.
    pub fn tinted_meter(&self) -> Meter {
        Meter::new(self.meter.mapping, DMat3::from_diagonal(self.grade.tint) * self.meter.to_rec709)
    }

    pub fn record(&self) -> Result<EditRecord> {
        let suns = self.suns.iter().map(|&sun| self.grade.light(sun)).collect::<Result<_>>()?;
        Ok(EditRecord { suns, steps: self.grade.steps.clone() })
    }

    /// Those of the rest, before the grade.
    pub fn harmonics(&self, run: &Run<'_>) -> Result<Sh> {
        self.known
            .clone()
            .map_or_else(|| harmonics(run, &self.rest, self.meter.to_rec709, self.bands), Ok)
    }

    /// From those harmonics.
    pub fn probe(&self, sh: Sh) -> Result<Probe> {
        Ok(self.grade.probes(&[Probe::new(sh).with_suns(self.suns.iter().copied())])?.remove(0))
    }

    /// Once the rest has been streamed.
    pub fn clamped(&self) -> Option<Clamped> {
        Some(Clamped {
            luminance: self.rest.limit?,
            removed_share: self.rest.removed_share() as f32 * (1.0 - self.share_of_suns as f32),
        })
    }
}
