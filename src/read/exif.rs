//! The few Exif fields that change a picture's light.

use exif::{Context, In, Reader, Tag, Value};

use super::color::Stated;
use super::rows::Orientation;
use crate::color::{Curve, primaries};

#[derive(Default)]
pub(super) struct Exif(Option<exif::Exif>);

impl Exif {
    /// `bytes` start with a TIFF header. Fields that are damaged are left out.
    pub fn read(bytes: &[u8]) -> Self {
        let parsed = Reader::new().continue_on_error(true).read_raw(bytes.to_vec());
        Self(parsed.or_else(|error| error.distill_partial_result(drop)).ok())
    }

    pub fn orientation(&self) -> Orientation {
        Orientation::from_tag(self.number(Tag::Orientation).unwrap_or(1) as u16)
    }

    pub fn colors(&self) -> Stated {
        let index = match self.value(Tag::InteroperabilityIndex) {
            Some(Value::Ascii(words)) => words.concat(),
            _ => Vec::new(),
        };
        stated_colors(self.number(Tag::ColorSpace), &index)
    }

    /// A fraction from Apple's maker note.
    pub fn apple_fraction(&self, tag: u16) -> Option<f64> {
        let Value::Undefined(note, _) = self.value(Tag::MakerNote)? else { return None };
        // The note is a directory at byte 14, with offsets from its own start.
        let header: &[u8] = match note.strip_prefix(b"Apple iOS\0")?.get(2..4)? {
            b"II" => b"II*\0\x0e\0\0\0",
            _ => b"MM\0*\0\0\0\x0e",
        };
        let note = Self::read(&[header, &note[header.len()..]].concat());
        match note.value(Tag(Context::Tiff, tag))? {
            Value::SRational(fractions) => Some(fractions.first()?.to_f64()),
            Value::Rational(fractions) => Some(fractions.first()?.to_f64()),
            _ => None,
        }
    }

    fn value(&self, tag: Tag) -> Option<&Value> {
        Some(&self.0.as_ref()?.get_field(tag, In::PRIMARY)?.value)
    }

    fn number(&self, tag: Tag) -> Option<u32> {
        self.value(tag)?.get_uint(0)
    }
}

/// Cameras state Adobe RGB as "uncalibrated" with the interoperability index R03, and a few as the
/// colour space 2.
pub(super) fn stated_colors(color_space: Option<u32>, index: &[u8]) -> Stated {
    match (color_space, index) {
        (Some(0xffff), b"R03") | (Some(2), _) => {
            Stated::new(Curve::ADOBE_RGB, primaries::ADOBE_RGB)
        }
        _ => Stated::default(),
    }
}
