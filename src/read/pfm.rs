//! Portable float maps: a short text header, then floats in rows from the bottom up.

use std::sync::Arc;

use super::ReadOptions;
use super::color::Stated;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size};
use super::rows::{Encoding, Orientation, Scalar, Stored};
use super::source::FileBytes;
use crate::{Error, Result, Warning, WarningKind};

const MAX_HEADER_BYTES: u64 = 1 << 16;

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let mut buffer = Vec::new();
    let start = source.bytes_at(0, source.len().min(MAX_HEADER_BYTES) as usize, &mut buffer)?;
    let mut rest = start;
    let channels = match next_word::<String>(&mut rest)?.as_str() {
        "Pf" => 1,
        "PF" => 3,
        "PF4" => 4,
        _ => return Err(damaged()),
    };
    let size = checked_size(next_word(&mut rest)?, next_word(&mut rest)?)?;
    let scale: f32 = next_word(&mut rest)?;
    if !scale.is_normal() {
        return Err(damaged());
    }
    let encoding = Encoding::rgb(Scalar::Float, channels);
    let (stride, len) = (encoding.row_bytes(size.0), encoding.image_bytes(size));

    // One blank ends the header, unless the writer ended its line with several.
    let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\r')).count();
    let line_end = if rest.get(blanks) == Some(&b'\n') { blanks + 1 } else { 1 };
    let offset = (start.len() - rest.len() + line_end) as u64;
    source.require(offset, len)?;
    source.require_end(offset + len)?;
    let meaning = Meaning::of_floats(&Stated::default(), options)?;
    let unpacker = meaning.unpacker(encoding, scale > 0.0);
    let texels = Stored { source: Arc::new(source), offsets: vec![offset], size, stride, unpacker };
    let upright = Orientation::FLIP_Y.apply(Box::new(texels));
    let mut picture = meaning.picture(format!("PFM ({encoding})"), vec![upright]);
    if scale.abs() != 1.0 {
        let message =
            format!("the scale of {} is not applied; texels count as stored", scale.abs());
        picture.warnings.push(Warning::new(WarningKind::IgnoredMetadata, message));
    }
    Ok(picture)
}

/// Takes the next word off `text`, skipping comments, and leaves the blank that follows it.
fn next_word<T: std::str::FromStr>(text: &mut &[u8]) -> Result<T> {
    loop {
        let rest = text.trim_ascii_start();
        let is_comment = rest.starts_with(b"#");
        let ends = |byte: &u8| if is_comment { *byte == b'\n' } else { byte.is_ascii_whitespace() };
        let word;
        (word, *text) = rest.split_at(rest.iter().position(ends).ok_or_else(Error::truncated)?);
        if !is_comment {
            let value = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
            return value.ok_or_else(damaged);
        }
    }
}

fn damaged() -> Error {
    Error::corrupt("the PFM header is damaged")
}
