//! The colour spaces as users name them.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::color::Curve;
use crate::color::primaries::{self, Chromaticities};

/// The primaries, white point and curve of an input. Results are always in linear Rec.709.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Rec.709 primaries with the sRGB curve, the default for integer images.
    Srgb,
    /// Rec.709 primaries, linear, the default for float images.
    LinearRec709,
    /// ACES AP1 primaries, linear.
    AcesCg,
    /// ACES AP0 primaries, linear.
    Aces2065_1,
    /// Rec.2020 primaries, linear.
    LinearRec2020,
    /// P3 primaries with a D65 white and the sRGB curve.
    DisplayP3,
    /// P3 primaries with a D65 white, linear.
    LinearP3,
    /// The primaries and the curve that the file states, even if its texels are floats.
    AsStated,
    /// The primaries that the file states, linear.
    LinearAsStated,
}

impl ColorSpace {
    /// Every colour space.
    pub const ALL: &[ColorSpace] = &[
        Self::Srgb,
        Self::LinearRec709,
        Self::AcesCg,
        Self::Aces2065_1,
        Self::LinearRec2020,
        Self::DisplayP3,
        Self::LinearP3,
        Self::AsStated,
        Self::LinearAsStated,
    ];

    /// The name in flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Srgb => "srgb",
            Self::LinearRec709 => "linear-rec709",
            Self::AcesCg => "acescg",
            Self::Aces2065_1 => "aces2065-1",
            Self::LinearRec2020 => "linear-rec2020",
            Self::DisplayP3 => "display-p3",
            Self::LinearP3 => "linear-p3",
            Self::AsStated => "as-stated",
            Self::LinearAsStated => "linear-as-stated",
        }
    }

    /// `None` leaves them to the file.
    pub(super) fn primaries(self) -> Option<Chromaticities> {
        Some(match self {
            Self::Srgb | Self::LinearRec709 => primaries::REC709,
            Self::AcesCg => primaries::AP1,
            Self::Aces2065_1 => primaries::AP0,
            Self::LinearRec2020 => primaries::REC2020,
            Self::DisplayP3 | Self::LinearP3 => primaries::P3,
            Self::AsStated | Self::LinearAsStated => return None,
        })
    }

    /// `None` leaves it to the file.
    pub(super) fn curve(self) -> Option<Curve> {
        match self {
            Self::Srgb | Self::DisplayP3 => Some(Curve::SRGB),
            Self::AsStated => None,
            _ => Some(Curve::Linear),
        }
    }
}

impl fmt::Display for ColorSpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for ColorSpace {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|space| space.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|space| space.name())).join(", ");
            Error::invalid(format!("{name:?} is not a colour space; choose from {names}"))
        })
    }
}
