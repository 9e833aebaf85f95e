//! What a bake gives and a `.sh9` file holds, always in shbake's own frame.

mod adjust;

use glam::Vec3;

use crate::{Error, Layout, Result, Sh};

pub use adjust::{Adjusted, Adjustments};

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

    /// The number of bands of each probe.
    pub fn bands(&self) -> usize {
        self.probes.first().map_or(0, |probe| probe.sh.bands())
    }

    /// Drops the higher bands. Asking for more than there are is an error, as only the map has them.
    pub fn truncate_bands(&mut self, bands: usize) -> Result<()> {
        self.check()?;
        if bands > self.bands() {
            return Err(Error::invalid(format!(
                "{bands} bands cannot be made from the {} that are stored; bake the map again",
                self.bands()
            )));
        }
        for probe in &mut self.probes {
            probe.sh = probe.sh.with_bands(bands)?;
        }
        Ok(())
    }

    /// Whether ringing takes any probe's irradiance below zero, in a way that
    /// [`Adjustments::dering`] would repair. Suns do not count.
    pub fn has_negative_irradiance(&self) -> bool {
        self.probes.iter().any(|probe| probe.sh.rings())
    }

    /// The fields are public, so what their docs promise is checked before it is relied on.
    pub(crate) fn check(&self) -> Result<()> {
        if self.probes.is_empty() || self.probes.iter().any(|p| p.sh.bands() != self.bands()) {
            return Err(Error::invalid(
                "lighting needs at least one probe, and the same number of bands in each",
            ));
        }
        Ok(())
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

impl Light {
    /// A light from `direction`, which need not have unit length, with an angular radius of zero.
    pub fn new(direction: impl Into<[f32; 3]>, irradiance: impl Into<[f32; 3]>) -> Self {
        Self {
            direction: Vec3::from(direction.into()).normalize_or(Vec3::Y).to_array(),
            irradiance: irradiance.into(),
            angular_radius_degrees: 0.0,
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        let mut values = self.direction.iter().chain(&self.irradiance);
        values.all(|value| value.is_finite()) && self.angular_radius_degrees.is_finite()
    }
}
