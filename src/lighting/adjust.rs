//! The steps between a bake and its export: expose, rotate, then window or dering.

use glam::Vec3;

use super::{Grade, Light, Lighting, Probe};
use crate::sh::Window;
use crate::{Error, Result};

/// Changes to baked light. The default changes nothing.
///
/// ```
/// use shbake::{Adjustments, Layout, Lighting, Sh, Shape};
///
/// let lamp = Sh::directional_light([1.0, 0.0, 0.0], [1.0, 1.0, 1.0], 3)?;
/// let mut lighting = Lighting::new(lamp, Shape::new(Layout::Panorama, 1024, 512));
/// let mut adjustments = Adjustments::default();
/// adjustments.rotate = [90.0, 0.0, 0.0];
/// adjustments.dering = true;
/// let report = adjustments.apply(&mut lighting)?;
/// assert!(report[0].dering_factor.is_some_and(|factor| factor < 1.0));
/// assert!(!lighting.has_negative_irradiance());
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Adjustments {
    /// Stops of exposure: the light is multiplied by 2 to this power.
    pub exposure: f32,
    /// Yaw, pitch and roll in degrees, as in [`Sh::rotated`](crate::Sh::rotated).
    pub rotate: [f32; 3],
    /// A sinc⁴ window over the bands. It cannot be combined with `dering`.
    pub window: Option<Window>,
    /// Whether to scale the bands above 0 so that irradiance is nowhere negative.
    pub dering: bool,
}

/// What [`Adjustments::apply`] chose for one probe.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Adjusted {
    /// What deringing multiplied the bands above 0 by: 1 if the probe needed none.
    pub dering_factor: Option<f32>,
    /// How much of its saturation deringing left: 1 unless colours lay outside Rec.709.
    pub saturation: Option<f32>,
    /// The window's width in bands.
    pub window_width: Option<f32>,
}

impl Adjustments {
    /// Checks that the adjustments can be applied to this many bands, so that a wrong call is known
    /// before a map is decoded.
    pub fn check(&self, bands: usize) -> Result<()> {
        if !self.exposure.is_finite() {
            return Err(Error::invalid("the exposure must be a finite number of stops"));
        }
        if !Vec3::from(self.rotate).is_finite() {
            return Err(Error::invalid("the rotation must be a finite number of degrees"));
        }
        if self.dering && self.window.is_some() {
            return Err(Error::invalid("a window and deringing do the same job; choose one"));
        }
        self.window.map_or(Ok(()), |window| window.check(bands))
    }

    /// Adjusts every probe and its sun, and reports on each. On an error nothing has changed.
    pub fn apply(&self, lighting: &mut Lighting) -> Result<Vec<Adjusted>> {
        lighting.check()?;
        self.check(lighting.bands())?;
        let adjust = |mut probe: Probe| {
            let window_width = self.window.map(|window| probe.sh.window(window)).transpose()?;
            let saturation = self.dering.then(|| probe.sh.desaturate());
            let dering_factor = self.dering.then(|| probe.sh.dering());
            Ok((probe, Adjusted { dering_factor, saturation, window_width }))
        };
        let graded = self.grade().probes(&lighting.probes)?;
        let (probes, report) = graded.into_iter().map(adjust).collect::<Result<_>>()?;
        lighting.probes = probes;
        Ok(report)
    }

    /// Exposes and rotates a directional light, which has no ringing to remove.
    pub fn apply_to_light(&self, light: Light) -> Result<Light> {
        self.check(1)?;
        self.grade().light(light)
    }

    pub(crate) fn grade(&self) -> Grade {
        let mut grade = Grade::default();
        grade.rotate(self.rotate);
        grade.expose(self.exposure);
        grade
    }
}
