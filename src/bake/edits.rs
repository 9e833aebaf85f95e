//! The one list of what can be done to a map's light, which every job takes.

use std::f64::consts::PI;

use glam::DMat3;

use super::harmonics::harmonics;
use super::lights::sun::{self, Sun};
use super::lights::{Clamp, Clamped, clamp};
use super::run::Run;
use crate::color::LUMINANCE;
use crate::sh::rotate::euler;
use crate::texels::{Edited, Meter, Texels};
use crate::{Adjustments, Light, Result, Sh};

/// Changes to a map's light, in the order in which they apply. The default changes nothing.
///
/// The options of every job hold one, those of `ibl` in their `light`, and lend it their dot:
///
/// ```
/// use shbake::{BakeOptions, ConvertOptions, Layout};
///
/// let mut bake = BakeOptions::default();
/// bake.extract_sun = true;
/// bake.rotate = [90.0, 0.0, 0.0];
/// let mut sunless_cross = ConvertOptions::new(Layout::Cross);
/// sunless_cross.edits = bake.edits;
/// assert!(sunless_cross.extract_sun);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Edits {
    /// Whether to take the sun, if there is one, out of the map, and give it as a directional light.
    pub extract_sun: bool,
    /// A limit on each texel's luminance.
    pub clamp: Option<Clamp>,
    /// Yaw, pitch and roll in degrees, as in [`Sh::rotated`].
    pub rotate: [f32; 3],
    /// Stops of exposure: the light is multiplied by 2 to this power.
    pub exposure: f32,
}

/// Lets a job's options, which have a field `edits`, be used as those.
macro_rules! lend_edits {
    ($options:ty) => {
        impl std::ops::Deref for $options {
            type Target = $crate::Edits;

            fn deref(&self) -> &$crate::Edits {
                &self.edits
            }
        }

        impl std::ops::DerefMut for $options {
            fn deref_mut(&mut self) -> &mut $crate::Edits {
                &mut self.edits
            }
        }
    };
}
pub(super) use lend_edits;

impl Edits {
    /// Checks the numbers, so that a wrong call is known before a map is decoded.
    pub fn check(&self) -> Result<()> {
        self.clamp.map_or(Ok(()), Clamp::check)?;
        self.adjustments().check(1)
    }

    /// The rotation and the exposure, which can also be applied to light that is baked already.
    pub fn adjustments(&self) -> Adjustments {
        Adjustments { rotate: self.rotate, exposure: self.exposure, ..Adjustments::default() }
    }

    pub(super) fn changes_texels(&self) -> bool {
        self.extract_sun || self.clamp.is_some()
    }

    /// How often they read the map before a job can.
    pub(super) fn passes(&self) -> u32 {
        self.clamp.map_or(0, Clamp::passes) + if self.extract_sun { 3 } else { 0 }
    }

    pub(super) fn turn(&self) -> DMat3 {
        euler(self.rotate)
    }

    pub(super) fn gain(&self) -> f64 {
        libm::exp2(self.exposure.into())
    }

    /// Takes out the sun, and clamps. The turn and the gain are linear, so each job applies them to
    /// its result. `bands` are those of [`EditedMap::harmonics`].
    pub(super) fn apply<'a>(
        &self,
        run: &Run<'_>,
        texels: &'a dyn Texels,
        meter: &'a Meter,
        bands: usize,
    ) -> Result<EditedMap<'a>> {
        let unedited =
            self.extract_sun.then(|| harmonics(run, texels, meter.to_rec709, bands)).transpose()?;
        let light = |sh: &Sh| LUMINANCE.dot(sh.to_f64()[0]) * (4.0 * PI).sqrt();
        let sun = unedited.as_ref().map(|sh| sun::find(run, texels, meter, light(sh), None));
        let sun = sun.transpose()?.flatten();

        // The sun comes out first, so that a clamp takes none of its light.
        let edited = |has_hole: bool, limit| {
            Edited::new(texels, meter, sun.filter(|_| has_hole).map(|sun| sun.hole), limit)
        };
        let limit = clamp::limit(run, &edited(true, None), meter, self.clamp)?;
        let known = unedited.filter(|_| sun.is_none() && limit.is_none());
        Ok(EditedMap {
            whole: edited(false, limit),
            rest: edited(true, limit),
            meter,
            sun,
            pose: self.adjustments(),
            bands,
            known,
        })
    }
}

/// One probe's texels after its clamp, with its sun and without.
pub(super) struct EditedMap<'a> {
    pub whole: Edited<'a>,
    pub rest: Edited<'a>,
    meter: &'a Meter,
    sun: Option<Sun>,
    pose: Adjustments,
    bands: usize,
    /// The harmonics of the rest, if looking for the sun has given them.
    pub known: Option<Sh>,
}

impl EditedMap<'_> {
    /// The extracted one, neither turned nor exposed.
    pub fn sun(&self) -> Option<Light> {
        self.sun.map(|sun| sun.light)
    }

    /// The same, turned and exposed.
    pub fn posed_sun(&self) -> Result<Option<Light>> {
        self.sun().map(|sun| self.pose.apply_to_light(sun)).transpose()
    }

    /// Those of the rest.
    pub fn harmonics(&self, run: &Run<'_>) -> Result<Sh> {
        self.known
            .clone()
            .map_or_else(|| harmonics(run, &self.rest, self.meter.to_rec709, self.bands), Ok)
    }

    /// Once the rest has been streamed.
    pub fn clamped(&self) -> Option<Clamped> {
        let without_sun = 1.0 - self.sun.map_or(0.0, |sun| sun.share as f32);
        Some(Clamped {
            luminance: self.rest.limit?,
            removed_share: self.rest.removed_share() as f32 * without_sun,
        })
    }
}
