//! How a gain map's codes become gains, as Adobe's XMP, ISO 21496-1 or Apple states it.

use crate::color::Curve;
use crate::read::exif::Exif;
use crate::read::picture::unsupported;
use crate::read::xmp::Xmp;
use crate::{Error, Result};

const ADOBE: &str = "http://ns.adobe.com/hdr-gain-map/1.0/";
const APPLE: &str = "http://ns.apple.com/HDRGainMap/1.0/";
const APPLE_IMAGE_KIND: (&str, &str) =
    ("http://ns.apple.com/pixeldatainfo/1.0/", "AuxiliaryImageType");

pub(crate) enum Gains {
    /// For R, G and B.
    Ranges([Gain; 3]),
    /// Apple's: HDR = SDR · (1 + (headroom − 1) · code), after the code's Rec.709 curve.
    Headroom(f64),
}

/// HDR = (SDR + `sdr_offset`) · 2^mix(`min`, `max`, code^(1/`gamma`)) − `hdr_offset`.
#[derive(Clone, Copy)]
pub(crate) struct Gain {
    min: f64,
    max: f64,
    gamma: f64,
    sdr_offset: f64,
    hdr_offset: f64,
}

/// Whether a base image says that a gain map follows it. Apple's do not.
pub(crate) fn is_announced(iso_record: Option<&[u8]>, xmp: &Xmp) -> bool {
    iso_record.is_some() || xmp.value(ADOBE, "Version").is_some()
}

pub(crate) fn is_apples(xmp: &Xmp) -> bool {
    let kind = xmp.value(APPLE_IMAGE_KIND.0, APPLE_IMAGE_KIND.1).unwrap_or_default();
    kind.ends_with(":hdrgainmap") || xmp.value(APPLE, "HDRGainMapVersion").is_some()
}

impl Gains {
    /// The gains that an image states, if it is a gain map. `base` is its base image's Exif.
    pub fn read(iso_record: Option<&[u8]>, xmp: &Xmp, base: &Exif) -> Result<Option<Self>> {
        let stated = match (xmp.value(ADOBE, "GainMapMax"), iso_record) {
            (Some(_), _) => from_xmp(xmp),
            (None, Some(record)) => from_iso(record),
            (None, None) if is_apples(xmp) => {
                let stated = xmp.value(APPLE, "HDRGainMapHeadroom");
                let stated = stated.map(str::parse).transpose().map_err(|_| damaged())?;
                return match stated.or_else(|| headroom_in_maker_note(base)) {
                    Some(headroom) if !(0.0..1e6).contains(&headroom) => Err(damaged()),
                    headroom => Ok(headroom.map(|headroom| Self::Headroom(headroom.max(1.0)))),
                };
            }
            (None, None) => return Ok(None),
        };
        let refusal = || unsupported("a gain map whose base image is the HDR one");
        Self::checked(stated)?.ok_or_else(refusal).map(Some)
    }

    /// `None` if the base image is the HDR one already.
    #[cfg(any(feature = "avif", feature = "jpeg-xl"))]
    pub fn from_iso(record: &[u8]) -> Result<Option<Self>> {
        Self::checked(from_iso(record))
    }

    fn checked(stated: Option<([Gain; 3], bool)>) -> Result<Option<Self>> {
        let is_sound = |gain: &Gain| {
            let Gain { min, max, gamma, sdr_offset, hdr_offset } = *gain;
            gamma > 0.0
                && [min, max, sdr_offset, hdr_offset].iter().all(|value| value.abs() < 100.0)
        };
        match stated {
            Some((_, true)) => Ok(None),
            Some((gains, _)) if gains.iter().all(is_sound) => Ok(Some(Self::Ranges(gains))),
            _ => Err(damaged()),
        }
    }

    /// The gain of a code from 0 to 1.
    pub fn at(&self, channel: usize, code: f64) -> f64 {
        match self {
            Self::Ranges(gains) => {
                let Gain { min, max, gamma, .. } = gains[channel];
                libm::exp2(min + (max - min) * libm::pow(code, 1.0 / gamma))
            }
            Self::Headroom(headroom) => 1.0 + (headroom - 1.0) * Curve::REC709.to_linear(code),
        }
    }

    /// What is added before the gain, and taken off after it.
    pub fn offsets(&self, channel: usize) -> [f64; 2] {
        match self {
            Self::Ranges(gains) => [gains[channel].sdr_offset, gains[channel].hdr_offset],
            Self::Headroom(_) => [0.0; 2],
        }
    }
}

fn damaged() -> Error {
    Error::corrupt("the gain map's metadata is damaged")
}

/// Older iPhones store two figures, which Apple's "Applying Apple HDR effect to your photos" turns
/// into stops by four straight lines.
fn headroom_in_maker_note(exif: &Exif) -> Option<f64> {
    let (kind, gain) = (exif.apple_fraction(33)?, exif.apple_fraction(48).unwrap_or_default());
    let (at_zero, slope) = match (kind < 1.0, gain <= 0.01) {
        (true, true) => (1.8, 20.0),
        (true, false) => (1.601, 0.101),
        (false, true) => (3.0, 70.0),
        (false, false) => (2.303, 0.303),
    };
    Some(libm::exp2(at_zero - slope * gain))
}

/// Returns the gains, and whether the base image is the HDR one.
fn from_xmp(xmp: &Xmp) -> Option<([Gain; 3], bool)> {
    let numbers = |name, default: f64| {
        // Some writers put a list into one value.
        let values = xmp.values(ADOBE, name).into_iter();
        let words =
            values.flat_map(|value| value.split([',', ' '])).filter(|word| !word.is_empty());
        match words.map(|word| word.parse().ok()).collect::<Option<Vec<f64>>>()?[..] {
            [] => Some([default; 3]),
            [all] => Some([all; 3]),
            [r, g, b] => Some([r, g, b]),
            _ => None,
        }
    };
    let (min, max) = (numbers("GainMapMin", 0.0)?, numbers("GainMapMax", f64::NAN)?);
    let gamma = numbers("Gamma", 1.0)?;
    let (sdr, hdr) = (numbers("OffsetSDR", 1.0 / 64.0)?, numbers("OffsetHDR", 1.0 / 64.0)?);
    let gains = [0, 1, 2].map(|c| Gain {
        min: min[c],
        max: max[c],
        gamma: gamma[c],
        sdr_offset: sdr[c],
        hdr_offset: hdr[c],
    });
    let base_is_hdr = xmp.value(ADOBE, "BaseRenditionIsHDR").unwrap_or_default();
    Some((gains, base_is_hdr.eq_ignore_ascii_case("true")))
}

/// The record is two versions, flags, and then big-endian fractions.
fn from_iso(record: &[u8]) -> Option<([Gain; 3], bool)> {
    const THREE_CHANNELS: u8 = 0x80;
    const ONE_DENOMINATOR: u8 = 0x08;
    const BACKWARD: u8 = 0x04;
    let (&[0, 0, _, _, flags], rest) = record.split_first_chunk()? else { return None };
    let mut words = rest.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word));
    let common = if flags & ONE_DENOMINATOR == 0 { None } else { Some(words.next()?) };
    let mut fraction = |signed: bool| {
        let word = words.next()?;
        let numerator = if signed { f64::from(word.cast_signed()) } else { f64::from(word) };
        Some(numerator / f64::from(common.or_else(|| words.next())?))
    };
    let (base_headroom, other_headroom) = (fraction(false)?, fraction(false)?);
    let mut gain = || {
        Some(Gain {
            min: fraction(true)?,
            max: fraction(true)?,
            gamma: fraction(false)?,
            sdr_offset: fraction(true)?,
            hdr_offset: fraction(true)?,
        })
    };
    let gains =
        if flags & THREE_CHANNELS == 0 { [gain()?; 3] } else { [gain()?, gain()?, gain()?] };
    Some((gains, flags & BACKWARD != 0 || base_headroom > other_headroom))
}
