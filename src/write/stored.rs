//! The JSON objects that exports, `.sh9` files, manifests and reports share, as they are read.

use serde::{Deserialize, Serialize};

use super::Axes;
use crate::{Light, Result, Shape};

#[derive(Deserialize, Serialize)]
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
}

impl StoredLight {
    /// In shbake's own frame.
    pub fn new(Light { direction, irradiance, angular_radius_degrees }: Light) -> Self {
        Self { direction, irradiance, angular_radius_degrees }
    }

    /// In shbake's frame, from a file with these axes.
    pub fn light(self, axes: Axes) -> Light {
        let Self { direction, irradiance, angular_radius_degrees } = self;
        Light { direction: axes.inverse().apply(direction), irradiance, angular_radius_degrees }
    }
}

/// With `#[serde(default)]`, tells a key that is null from one that is missing.
pub(super) fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    value: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}
