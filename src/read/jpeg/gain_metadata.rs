//! How a gain map's codes become gains, as XMP or ISO 21496-1 states it.

use super::segments::Segments;
use crate::read::picture::unsupported;
use crate::{Error, Result};

const XMP: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const ISO: &[u8] = b"urn:iso:std:iso:ts:21496:-1\0";

/// For R, G and B.
pub(super) struct Gains(pub [Gain; 3]);

/// HDR = (SDR + `sdr_offset`) · 2^mix(`min`, `max`, code^(1/`gamma`)) − `hdr_offset`.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    pub min: f64,
    pub max: f64,
    pub gamma: f64,
    pub sdr_offset: f64,
    pub hdr_offset: f64,
}

/// Whether a base image says that a gain map follows it.
pub(super) fn is_announced(base: &Segments) -> bool {
    base.named(ISO).next().is_some() || xmp_with(base, "hdrgm:Version").is_some()
}

impl Gains {
    /// The gains that an image states, if it is a gain map.
    pub fn read(image: &Segments) -> Result<Option<Self>> {
        let stated = match (xmp_with(image, "hdrgm:GainMapMax"), image.named(ISO).next()) {
            (Some(xmp), _) => from_xmp(&xmp),
            (None, Some(record)) => from_iso(record),
            (None, None) => return Ok(None),
        };
        let is_sound = |gain: &Gain| {
            let Gain { min, max, gamma, sdr_offset, hdr_offset } = *gain;
            gamma > 0.0
                && [min, max, sdr_offset, hdr_offset].iter().all(|value| value.abs() < 100.0)
        };
        match stated {
            Some((_, true)) => Err(unsupported("a gain map whose base image is the HDR one")),
            Some((gains, _)) if gains.iter().all(is_sound) => Ok(Some(Self(gains))),
            _ => Err(Error::corrupt("the gain map's metadata is damaged")),
        }
    }
}

fn xmp_with(image: &Segments, property: &str) -> Option<String> {
    image.named(XMP).map(String::from_utf8_lossy).find(|xmp| xmp.contains(property)).map(Into::into)
}

/// Returns the gains, and whether the base image is the HDR one.
fn from_xmp(xmp: &str) -> Option<([Gain; 3], bool)> {
    let numbers = |name, default: f64| {
        let Some(words) = xmp_words(xmp, name) else { return Some([default; 3]) };
        let numbers: Option<Vec<f64>> = words.iter().map(|word| word.parse().ok()).collect();
        match numbers?[..] {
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
    let base_is_hdr = xmp_words(xmp, "BaseRenditionIsHDR").unwrap_or_default();
    Some((gains, base_is_hdr.iter().any(|word| word.eq_ignore_ascii_case("true"))))
}

/// The words of a property, which is an attribute, an element, or an element that holds a list.
fn xmp_words<'x>(xmp: &'x str, name: &str) -> Option<Vec<&'x str>> {
    let (_, rest) = xmp.split_once(&format!("hdrgm:{name}"))?;
    let value = match rest.trim_start().strip_prefix('=') {
        Some(quoted) => quoted.split(['"', '\'']).nth(1)?,
        None => rest.split_once("</hdrgm:")?.0,
    };
    let between_tags = value.split('<').filter_map(|part| part.rsplit('>').next());
    let words = between_tags.flat_map(|text| text.split(',')).flat_map(str::split_whitespace);
    Some(words.collect())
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
