//! The record of what was done to a map's light, which outputs carry.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One step that was applied, with what it came to for this map.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is named after its edit")]
pub enum AppliedEdit {
    /// Where the sun was looked for.
    SunNear { sun_near: [f32; 2] },
    /// The most lights that were to be taken out.
    Suns { suns: u32 },
    /// The luminance of the clamp.
    Clamp { clamp: f32 },
    /// Yaw, pitch and roll.
    Rotate { rotate: [f32; 3] },
    /// Where the sun was put, and the yaw that took it there.
    SunAzimuth { sun_azimuth: f32, yaw_degrees: f32 },
    /// The factor of each channel.
    Tint { tint: [f32; 3] },
    /// The albedo, and the radiance that it gave before the later steps.
    Ground { ground: [f32; 3], radiance: [f32; 3] },
    /// The level, and the factor that gave it.
    Normalize { normalize: f32, factor: f32 },
    /// In stops.
    Exposure { exposure: f32 },
}

impl fmt::Display for AppliedEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |values: &[f32]| Vec::from_iter(values.iter().map(f32::to_string)).join(",");
        match self {
            Self::SunNear { sun_near } => write!(f, "sun-near {}", list(sun_near)),
            Self::Suns { suns } => write!(f, "suns {suns}"),
            Self::Clamp { clamp } => write!(f, "clamp {clamp}"),
            Self::Rotate { rotate } => write!(f, "rotate {}", list(rotate)),
            Self::SunAzimuth { sun_azimuth, yaw_degrees } => {
                write!(f, "sun-azimuth {sun_azimuth} (a yaw of {yaw_degrees})")
            }
            Self::Tint { tint } => write!(f, "tint {}", list(tint)),
            Self::Ground { ground, radiance } => {
                write!(f, "ground {} (a radiance of {})", list(ground), list(radiance))
            }
            Self::Normalize { normalize, factor } => {
                write!(f, "normalize {normalize} (a factor of {factor})")
            }
            Self::Exposure { exposure } => write!(f, "exposure {exposure}"),
        }
    }
}
