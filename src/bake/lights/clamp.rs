//! A limit on luminance.

use super::percentile::luminance_at;
use crate::bake::run::Run;
use crate::kernels::survey::{Bins, survey};
use crate::texels::{Meter, Texels};
use crate::{Error, Result, Setting, message};

/// A limit on each texel's luminance, before any exposure. Brighter texels keep their hue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Clamp {
    /// This luminance, which is above 0.
    Luminance(f32),
    /// The luminance that this much of the sphere does not exceed: above 0 and at most 100.
    Percentile(f32),
}

/// What a [`Clamp`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clamped {
    /// The limit.
    pub luminance: f32,
    /// The share of the map's light that was removed, from 0 to 1.
    pub removed_share: f32,
}

impl Clamp {
    /// Checks the number's range, so that a wrong call is known before a map is decoded.
    pub fn check(self) -> Result<()> {
        match self {
            Self::Luminance(limit) if limit > 0.0 && limit.is_finite() => Ok(()),
            Self::Percentile(percent) if percent > 0.0 && percent <= 100.0 => Ok(()),
            Self::Luminance(limit) => Err(Error::invalid(format!(
                "cannot clamp at a luminance of {limit}; give a finite number above 0"
            ))),
            Self::Percentile(percent) => Err(Error::invalid(format!(
                "cannot clamp at percentile {percent}; give a number above 0 and up to 100, such as 99.9"
            ))),
        }
    }

    pub(crate) fn passes(self) -> u32 {
        if matches!(self, Self::Percentile(_)) { 2 } else { 0 }
    }
}

/// The luminance that a clamp stands for.
pub(in crate::bake) fn limit(
    run: &Run<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    clamp: Option<Clamp>,
) -> Result<Option<f32>> {
    Ok(match clamp {
        None => None,
        Some(Clamp::Luminance(limit)) => Some(limit),
        Some(Clamp::Percentile(percent)) => {
            let survey = survey(run.processor, texels, meter, Bins::ALL)?;
            let limit = luminance_at(run, texels, meter, &survey, percent, None)?;
            if limit == 0.0 && survey.most > 0.0 {
                return Err(Error::invalid(message!(
                    "over {percent}% of the map is black, so that clamp would leave no light; raise the percentile, or use ",
                    Setting::Clamp.set()
                )));
            }
            Some(limit)
        }
    })
}
