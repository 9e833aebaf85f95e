//! What a bake gives and a `.sh9` file holds, always in shbake's own frame.

use crate::{Layout, Sh};

/// The light of one environment, or of each cube of an array.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The map that was baked. Engines turn panoramas and cubes differently, so exports need it.
    pub source: Shape,
    /// At least one probe. All have the same number of bands.
    pub probes: Vec<Probe>,
    /// Whether a sun was looked for, which tells "there is none" from "nobody asked".
    pub sun_extracted: bool,
}

impl Lighting {
    /// One probe without a sun, as if baked from a map of the given shape.
    pub fn new(sh: Sh, source: Shape) -> Self {
        Self { source, probes: vec![Probe::new(sh)], sun_extracted: false }
    }
}

/// A map's layout and its size in texels. `faces` and `cube` give the size of one face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// How the texels cover the sphere.
    pub layout: Layout,
    /// Width of the stored image.
    pub width: u32,
    /// Height of the stored image.
    pub height: u32,
}

impl Shape {
    /// A shape from its parts.
    pub fn new(layout: Layout, width: u32, height: u32) -> Self {
        Self { layout, width, height }
    }
}

/// The light that reaches one point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// All the light but the sun's.
    pub sh: Sh,
    /// The sun, if one was looked for and found.
    pub sun: Option<Light>,
}

impl Probe {
    /// A probe without a sun.
    pub fn new(sh: Sh) -> Self {
        Self { sh, sun: None }
    }
}

/// A directional light: a sun, or one region of a median cut.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The unit vector from the probe toward the light.
    pub direction: [f32; 3],
    /// RGB irradiance on a surface that faces the light, in linear Rec.709.
    pub irradiance: [f32; 3],
    /// The half-angle of the cone that the light fills.
    pub angular_radius_degrees: f32,
}
