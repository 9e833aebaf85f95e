//! What a bake gives and a `.sh9` file holds, always in shbake's own frame.

mod adjust;
mod applied;
mod grade;

use glam::{DVec3, Vec3};

use crate::{Error, Layout, Result, Sh};

pub use adjust::{Adjusted, Adjustments};
pub use applied::AppliedEdit;
pub(crate) use grade::Grade;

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
    /// How many probes lie along the x, y and z of the engine's world. x runs fastest, then y, then z.
    pub grid: Option<[u32; 3]>,
}

impl Lighting {
    /// One probe without a sun, as if baked from a map of the given shape.
    pub fn new(sh: Sh, source: Shape) -> Self {
        Self { source, probes: vec![Probe::new(sh)], sun_extracted: false, grid: None }
    }

    /// The map that one of the probes was baked from, whose layout its export depends on.
    pub fn source_of(&self, probe: &Probe) -> Shape {
        probe.source.unwrap_or(self.source)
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
        if self.grid.is_some_and(|grid| cells_of(grid) != self.probes.len() as u128) {
            return Err(Error::invalid("a grid needs one probe for each of its cells"));
        }
        Ok(())
    }
}

pub(crate) fn cells_of(grid: [u32; 3]) -> u128 {
    grid.into_iter().map(u128::from).product()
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
    /// All the light but the suns'.
    pub sh: Sh,
    /// The sun, if one was looked for and found.
    pub sun: Option<Light>,
    /// Those that were taken out after it, the strongest first.
    pub other_suns: Vec<Light>,
    /// What has been done to the map's light, in that order.
    pub edits: Vec<AppliedEdit>,
    /// Its own map, in a set whose [`source`](Lighting::source) has another layout.
    pub source: Option<Shape>,
}

impl Probe {
    /// A probe without a sun.
    pub fn new(sh: Sh) -> Self {
        Self { sh, sun: None, other_suns: Vec::new(), edits: Vec::new(), source: None }
    }

    pub(crate) fn with_suns(self, suns: impl IntoIterator<Item = Light>) -> Self {
        let mut suns = suns.into_iter();
        Self { sun: suns.next(), other_suns: suns.collect(), ..self }
    }

    /// The sun and then the others.
    pub fn suns(&self) -> impl Iterator<Item = Light> + Clone {
        self.sun.iter().chain(&self.other_suns).copied()
    }

    /// The irradiance E of the coefficients and the suns together.
    pub fn irradiance(&self, normal: impl Into<[f32; 3]>) -> Vec3 {
        let normal = Vec3::from(normal.into()).normalize_or(Vec3::Y);
        let of_suns = self.suns().map(|sun| sun.irradiance_on(normal.as_dvec3()));
        self.sh.irradiance(normal) + of_suns.sum::<DVec3>().as_vec3()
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

    /// The yaw from +X, from 0 up to 360, so that 90 is −Z.
    pub fn azimuth_degrees(&self) -> f32 {
        let [x, _, z] = self.direction.map(f64::from);
        let azimuth = (libm::atan2(-z, x).to_degrees() + 360.0) % 360.0;
        // A direction that is a rounding short of +X is at 0.
        if azimuth > 359.9999 { 0.0 } else { azimuth as f32 }
    }

    /// The angle above the horizon.
    pub fn elevation_degrees(&self) -> f32 {
        let [x, y, z] = self.direction.map(f64::from);
        libm::atan2(y, libm::hypot(x, z)).to_degrees() as f32
    }

    pub(crate) fn irradiance_on(&self, normal: DVec3) -> DVec3 {
        let cosine = Vec3::from(self.direction).as_dvec3().dot(normal);
        Vec3::from(self.irradiance).as_dvec3() * cosine.max(0.0)
    }

    pub(crate) fn luminance(&self) -> f64 {
        crate::color::LUMINANCE.dot(Vec3::from(self.irradiance).as_dvec3())
    }

    pub(crate) fn is_finite(&self) -> bool {
        let mut values = self.direction.iter().chain(&self.irradiance);
        values.all(|value| value.is_finite()) && self.angular_radius_degrees.is_finite()
    }
}
