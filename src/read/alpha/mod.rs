//! What an integer image's alpha means: nothing, coverage, or the scale of HDR light.
//!
//! No file says which. Readers therefore keep alpha as a fourth plane, and once the layout has
//! dropped what is not part of the map, it is either applied or checked to make no difference.

mod watch;

use std::fmt;
use std::str::FromStr;

use crate::color::Curve;
use crate::sphere::Mapping;
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels};
use crate::{Error, Result};

/// The meaning of alpha. Below, c and a are the stored colour and alpha, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Decode {
    /// Alpha is ignored.
    Opaque,
    /// Alpha is coverage, and what it leaves uncovered is black.
    OverBlack,
    /// c · a · range, as in three.js (7 or 16) and OGL (6).
    Rgbm(f32),
    /// c^2.2 / a, as in Babylon.js.
    Rgbd,
    /// Radiance's mantissas and exponent, as in three.js.
    Rgbe,
    /// (c · (8 − 7a))², as in PlayCanvas.
    Rgbp,
}

/// What a format calls the channel that follows the colours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AlphaKind {
    #[default]
    Straight,
    /// The colours are over black as they are.
    Premultiplied,
    /// Padding or a mask, which counts only if the user says so.
    Spare,
}

/// For messages about alpha.
pub(super) const PACKINGS: [&str; 4] = ["rgbm:RANGE", "rgbd", "rgbe", "rgbp"];

impl Decode {
    /// The curve of packed HDR, which takes the place of any other.
    pub(super) fn curve(self) -> Option<Curve> {
        match self {
            Self::Opaque | Self::OverBlack => None,
            Self::Rgbm(_) | Self::Rgbe => Some(Curve::Linear),
            Self::Rgbd => Some(Curve::gamma(2.2)),
            Self::Rgbp => Some(Curve::gamma(2.0)),
        }
    }

    /// The brightest value of a packing that real suns pass.
    pub(crate) fn limit(self) -> Option<f32> {
        match self {
            Self::Rgbd => Some(255.0),
            Self::Rgbp => Some(64.0),
            _ => None,
        }
    }

    /// What the colour is multiplied by, after its curve.
    fn gain(self, alpha: f32) -> f32 {
        match self {
            Self::Opaque => 1.0,
            Self::OverBlack => alpha,
            Self::Rgbm(range) => alpha * range,
            Self::Rgbd | Self::Rgbe if alpha == 0.0 => 0.0,
            Self::Rgbd => 1.0 / alpha,
            Self::Rgbe => libm::ldexpf(255.0, (255.0 * alpha + 0.5) as i32 - 136),
            Self::Rgbp => (8.0 - 7.0 * alpha) * (8.0 - 7.0 * alpha),
        }
    }

    pub(super) fn check(self) -> Result<()> {
        match self {
            Self::Rgbm(range) if !(range > 0.0 && range.is_finite()) => Err(Error::invalid(
                format!("RGBM's range is a number above 0, such as 16, not {range}"),
            )),
            _ => Ok(()),
        }
    }
}

impl AlphaKind {
    /// Whether a reader has to keep the channel.
    pub(super) fn matters(self, decode: Option<Decode>) -> bool {
        match decode {
            None => self != Self::Spare,
            Some(Decode::Opaque) => false,
            Some(Decode::OverBlack) => self != Self::Premultiplied,
            Some(_) => true,
        }
    }
}

impl fmt::Display for Decode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Opaque => f.write_str("opaque"),
            Self::OverBlack => f.write_str("over-black"),
            Self::Rgbm(range) => write!(f, "rgbm:{range}"),
            Self::Rgbd => f.write_str("rgbd"),
            Self::Rgbe => f.write_str("rgbe"),
            Self::Rgbp => f.write_str("rgbp"),
        }
    }
}

impl FromStr for Decode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = text.strip_prefix("rgbm:").and_then(|range| range.parse().ok());
        let named = [Self::Opaque, Self::OverBlack, Self::Rgbd, Self::Rgbe, Self::Rgbp];
        let named = named.into_iter().find(|decode| decode.to_string() == text);
        let decode = named.or(range.map(Self::Rgbm)).ok_or_else(|| {
            Error::invalid(format!(
                "{text:?} is not a meaning of alpha; choose from opaque, over-black, rgbm:RANGE (such as rgbm:16), rgbd, rgbe, rgbp"
            ))
        })?;
        decode.check().map(|()| decode)
    }
}

/// Texels of this mapping, without an alpha plane.
pub(super) fn resolve<'a>(
    texels: Box<dyn Texels + 'a>,
    mapping: Mapping,
    decode: Option<Decode>,
) -> Box<dyn Texels + 'a> {
    match decode {
        _ if texels.format() != SampleFormat::FloatAlpha => texels,
        Some(decode) => Box::new(AlphaApplied { texels, decode }),
        None => Box::new(watch::Watched::new(texels, mapping)),
    }
}

/// The red, green, blue and alpha of a row.
fn planes<'a>(band: &Band<'a>, y: u32) -> [&'a [f32]; 4] {
    let samples: &[f32] = bytemuck::cast_slice(band.samples.bytes());
    [0, 1, 2, 3].map(|plane| &samples[band.indices(plane, y, 0..band.width)])
}

struct AlphaApplied<'a> {
    texels: Box<dyn Texels + 'a>,
    decode: Decode,
}

impl Texels for AlphaApplied<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.texels.stream(&|band| {
            let mut light = Vec::with_capacity(3 * band.width as usize * band.rows as usize);
            for [red, green, blue, alpha] in band.row_range().map(|y| planes(&band, y)) {
                let gains = Vec::from_iter(alpha.iter().map(|&alpha| self.decode.gain(alpha)));
                for channel in [red, green, blue] {
                    light.extend(channel.iter().zip(&gains).map(|(value, gain)| value * gain));
                }
            }
            sink(Band::packed(band.first_row, band.width, Samples::Float(&light)))
        })
    }
}
