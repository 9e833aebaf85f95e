//! The edits that are linear: a turn, a tint and a gain. A job applies them to its result, and not to each texel.

use glam::{DMat3, DVec3, Vec3};

use super::{AppliedEdit, Light, Probe};
use crate::sh::rotate::{Rotation, euler};
use crate::{Error, Result, Sh};

#[derive(Clone)]
pub(crate) struct Grade {
    pub turn: DMat3,
    pub tint: DVec3,
    pub gain: f64,
    /// The steps that have led to it.
    pub steps: Vec<AppliedEdit>,
}

impl Default for Grade {
    fn default() -> Self {
        Self { turn: DMat3::IDENTITY, tint: DVec3::ONE, gain: 1.0, steps: Vec::new() }
    }
}

impl Grade {
    pub fn rotate(&mut self, rotate: [f32; 3]) {
        if rotate != [0.0; 3] {
            self.turn = euler(rotate) * self.turn;
            self.steps.push(AppliedEdit::Rotate { rotate });
        }
    }

    /// `sun` has not been turned at all.
    pub fn turn_to(&mut self, sun_azimuth: f32, sun: Light) {
        let now = self.turned(sun).azimuth_degrees();
        let yaw_degrees = (sun_azimuth % 360.0 - now + 900.0) % 360.0 - 180.0;
        self.turn = euler([yaw_degrees, 0.0, 0.0]) * self.turn;
        self.steps.push(AppliedEdit::SunAzimuth { sun_azimuth, yaw_degrees });
    }

    pub fn tint(&mut self, tint: [f32; 3]) {
        self.tint *= Vec3::from(tint).as_dvec3();
        self.steps.push(AppliedEdit::Tint { tint });
    }

    /// `level` is the luminance that is to become `normalize`.
    pub fn normalize(&mut self, normalize: f32, level: f64) {
        let factor = f64::from(normalize) / level;
        self.gain *= factor;
        let factor = (factor as f32).min(f32::MAX);
        self.steps.push(AppliedEdit::Normalize { normalize, factor });
    }

    pub fn expose(&mut self, exposure: f32) {
        if exposure != 0.0 {
            self.gain *= libm::exp2(exposure.into());
            self.steps.push(AppliedEdit::Exposure { exposure });
        }
    }

    /// The direction that the turn takes to +Y.
    pub fn up(&self) -> DVec3 {
        self.turn.transpose() * DVec3::Y
    }

    pub fn turned(&self, light: Light) -> Light {
        let direction = self.turn * Vec3::from(light.direction).as_dvec3();
        Light { direction: direction.as_vec3().to_array(), ..light }
    }

    pub fn light(&self, light: Light) -> Result<Light> {
        self.tinted_light(light, self.tint)
    }

    /// For a light that was measured with the tint already.
    pub fn light_without_tint(&self, light: Light) -> Result<Light> {
        self.tinted_light(light, DVec3::ONE)
    }

    fn tinted_light(&self, light: Light, tint: DVec3) -> Result<Light> {
        let irradiance = Vec3::from(light.irradiance).as_dvec3() * tint * self.gain;
        let light = Light { irradiance: irradiance.as_vec3().to_array(), ..self.turned(light) };
        if light.is_finite() { Ok(light) } else { Err(Error::too_bright()) }
    }

    /// They all have the same number of bands.
    pub fn probes(&self, probes: &[Probe]) -> Result<Vec<Probe>> {
        let turned = probes.first().filter(|_| self.turn != DMat3::IDENTITY);
        let rotation = turned.map(|probe| Rotation::new(self.turn, probe.sh.bands()));
        let graded = |probe: &Probe| {
            let scaled = probe.sh.to_f64().into_iter().map(|rgb| rgb * self.tint * self.gain);
            let mut sh = Sh::from_f64(&Vec::from_iter(scaled));
            if let Some(rotation) = &rotation {
                sh = sh.transformed(rotation);
            }
            if !sh.is_finite() {
                return Err(Error::too_bright());
            }
            let suns = probe.suns().map(|sun| self.light(sun)).collect::<Result<Vec<_>>>()?;
            let edits = [&probe.edits[..], &self.steps].concat();
            Ok(Probe { edits, source: probe.source, ..Probe::new(sh) }.with_suns(suns))
        };
        probes.iter().map(graded).collect()
    }
}
