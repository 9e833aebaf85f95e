//! Directional lights in an engine's axes and units.

use std::f64::consts::FRAC_1_PI;

use glam::{DVec3, Vec3};

use super::Axes;
use crate::Light;
use crate::color::{to_srgb, within_gamut};

/// How an engine turns a directional light's colour and intensity into irradiance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Units {
    /// E = color × intensity.
    Linear,
    /// E/π = color × intensity, so that an intensity of 1 shows a white surface as white.
    LinearOverPi,
    /// As `LinearOverPi`, with the colour in sRGB.
    SrgbOverPi,
    /// As `SrgbOverPi`, with a gamma of 2.2 on an intensity below 1.
    PlayCanvas,
}

/// A [`Light`] as a [`Convention`](super::Convention) states it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportedLight {
    /// The unit vector toward the light.
    pub direction: [f32; 3],
    /// RGB irradiance on a surface that faces the light, in linear Rec.709.
    pub irradiance: [f32; 3],
    /// The half-angle of the cone that the light fills.
    pub angular_radius_degrees: f32,
    /// As [`Light::azimuth_degrees`], in shbake's frame.
    pub azimuth_degrees: f32,
    /// The angle above the horizon, in shbake's frame.
    pub elevation_degrees: f32,
    /// The colour for the engine's light, encoded as that takes it. Its largest channel is 1.
    pub color: [f32; 3],
    /// The intensity for the engine's light. Without an engine, `color` × `intensity` is irradiance.
    pub intensity: f32,
    /// The way the light travels, which is minus `direction`.
    pub forward: [f32; 3],
}

impl ExportedLight {
    pub(crate) fn new(light: &Light, axes: Axes, units: Units) -> Self {
        let irradiance = within_gamut(Vec3::from(light.irradiance).as_dvec3());
        let peak = irradiance.max_element();
        let color = if peak > 0.0 { irradiance / peak } else { DVec3::ONE };
        let white = peak * FRAC_1_PI;
        let gamma = |value: f64| libm::pow(value, 1.0 / 2.2);
        let (color, intensity) = match units {
            Units::Linear => (color, peak),
            Units::LinearOverPi => (color, white),
            Units::SrgbOverPi => (color.map(to_srgb), white),
            Units::PlayCanvas => {
                (color.map(to_srgb), if white < 1.0 { gamma(white) } else { white })
            }
        };
        let direction = axes.apply(light.direction);
        Self {
            direction,
            irradiance: light.irradiance,
            angular_radius_degrees: light.angular_radius_degrees,
            azimuth_degrees: light.azimuth_degrees(),
            elevation_degrees: light.elevation_degrees(),
            color: color.as_vec3().to_array(),
            intensity: intensity as f32,
            forward: direction.map(|value| 0.0 - value),
        }
    }

    /// Each field's name and numbers. The engine's units are left out where there is no engine.
    pub(crate) fn fields(&self, for_engine: bool) -> Vec<(&'static str, Vec<f32>)> {
        let mut fields = vec![
            ("direction", self.direction.to_vec()),
            ("irradiance", self.irradiance.to_vec()),
            ("angular_radius_degrees", vec![self.angular_radius_degrees]),
        ];
        if for_engine {
            fields.push(("color", self.color.to_vec()));
            fields.push(("intensity", vec![self.intensity]));
            fields.push(("forward", self.forward.to_vec()));
        }
        fields.push(("azimuth_degrees", vec![self.azimuth_degrees]));
        fields.push(("elevation_degrees", vec![self.elevation_degrees]));
        fields
    }
}
