//! The JSON objects that exports, `.sh9` files, manifests and reports share, as they are read.

use serde::{Deserialize, Serialize};

use super::Axes;
use crate::{AppliedEdit, Light, Result, Shape};

#[derive(Clone, Deserialize, Serialize)]
pub(crate) struct StoredShape {
    layout: String,
    width: u32,
    height: u32,
}

impl StoredShape {
    pub fn new(Shape { layout, width, height }: Shape) -> Self {
        Self { layout: layout.name().into(), width, height }
    }

    pub fn shape(&self) -> Result<Shape> {
        Ok(Shape::new(self.layout.parse()?, self.width, self.height))
    }
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct StoredLight {
    direction: [f32; 3],
    irradiance: [f32; 3],
    angular_radius_degrees: f32,
    #[serde(skip_deserializing)]
    azimuth_degrees: f32,
    #[serde(skip_deserializing)]
    elevation_degrees: f32,
}

impl StoredLight {
    /// In shbake's own frame.
    pub fn new(light: Light) -> Self {
        let Light { direction, irradiance, angular_radius_degrees } = light;
        let (azimuth_degrees, elevation_degrees) =
            (light.azimuth_degrees(), light.elevation_degrees());
        Self { direction, irradiance, angular_radius_degrees, azimuth_degrees, elevation_degrees }
    }

    /// In shbake's frame, from a file with these axes.
    pub fn light(self, axes: Axes) -> Light {
        let Self { direction, irradiance, angular_radius_degrees, .. } = self;
        Light { direction: axes.inverse().apply(direction), irradiance, angular_radius_degrees }
    }
}

/// What a probe has beside its coefficients.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct StoredProbe {
    /// `None` without the key, where nobody asked for a sun, and `Some(None)` for null.
    #[serde(default, deserialize_with = "present")]
    pub sun: Option<Option<StoredLight>>,
    #[serde(default)]
    suns: Vec<StoredLight>,
    #[serde(default)]
    edits: Vec<serde_json::Value>,
}

impl StoredProbe {
    /// In shbake's frame, from a file with these axes.
    pub fn suns(&self, axes: Axes) -> Vec<Light> {
        let suns = self.sun.iter().flatten().chain(self.suns.iter().skip(1));
        suns.map(|sun| sun.light(axes)).collect()
    }

    /// A later release may record steps that this one does not know.
    pub fn edits(&self) -> Vec<AppliedEdit> {
        self.edits.iter().filter_map(|edit| AppliedEdit::deserialize(edit).ok()).collect()
    }
}

/// With `#[serde(default)]`, tells a key that is null from one that is missing.
fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    value: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}
