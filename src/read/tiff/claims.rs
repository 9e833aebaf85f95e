//! Holds a TIFF header to the file's length, since the `tiff` crate takes memory on its word.

use std::io::{Read, Seek};

use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::Tag;

use super::bands::Photometric;
use super::codecs::ZSTANDARD;
use super::{explain, number};
use crate::Result;
use crate::read::picture::{MAX_HEADER_BYTES, MAX_ZSTANDARD_RATIO, checked_size, header_too_long};
use crate::read::source::FileBytes;

/// Only Zstandard shrinks anything by more than this.
const MAX_RATIO: u64 = 4096;

/// Checks that no tag of the first image counts more values than the file has bytes.
pub(super) fn check_tags(source: &FileBytes) -> Result<Photometric> {
    let mut signature = [0; 4];
    source.read_at(0, &mut signature)?;
    let integer = |bytes: &[u8]| {
        let push = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
        if signature[0] == b'M' { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) }
    };
    // BigTIFF widens offsets and counts.
    let (offset_len, count_len) = if signature.contains(&b'+') { (8, 8) } else { (4, 2) };
    let entry_len = 4 + 2 * offset_len;
    let mut buffer = Vec::new();
    let directory = integer(source.bytes_at(offset_len as u64, offset_len, &mut buffer)?);
    let entries = integer(source.bytes_at(directory, count_len, &mut buffer)?);
    if entries > MAX_HEADER_BYTES / entry_len as u64 {
        return Err(header_too_long());
    }
    let first = directory + count_len as u64;
    let entries = source.bytes_at(first, entries as usize * entry_len, &mut buffer)?;
    let mut counts = entries.chunks(entry_len).map(|entry| integer(&entry[4..][..offset_len]));
    counts.try_for_each(|count| source.require(0, count))?;

    let tag = u64::from(Tag::PhotometricInterpretation.to_u16());
    let index = entries.chunks(entry_len).position(|entry| integer(&entry[..2]) == tag);
    let photometric = index.map(|index| {
        const LONG: u64 = 4;
        let entry = &entries[index * entry_len..];
        let len = if integer(&entry[2..4]) == LONG { 4 } else { 2 };
        let at = first + (index * entry_len + 4 + offset_len) as u64;
        let places = if signature[0] == b'M' { [at + len - 1, at + len - 2] } else { [at, at + 1] };
        Photometric { value: integer(&entry[4 + offset_len..][..len as usize]), places }
    });
    Ok(photometric.unwrap_or_default())
}

/// Checks that the strips or tiles lie within the file and can hold the image. Returns the offset and
/// the length of each.
pub(super) fn check_chunks(
    decoder: &mut Decoder<impl Read + Seek>,
    source: &FileBytes,
    image_bytes: u64,
) -> Result<Vec<(u64, u64)>> {
    let tags = match decoder.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => {
            let (width, height) = decoder.chunk_dimensions();
            checked_size(width.into(), height.into())?;
            [Tag::TileOffsets, Tag::TileByteCounts]
        }
    };
    let [offsets, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(explain));
    let chunks = Vec::from_iter(offsets?.into_iter().zip(lengths?));
    chunks.iter().try_for_each(|&(at, len)| source.require(at, len))?;
    let ratio = match number(decoder, Tag::Compression)? {
        1 => 1,
        ZSTANDARD => MAX_ZSTANDARD_RATIO,
        _ => MAX_RATIO,
    };
    source.require(0, image_bytes / ratio).map(|()| chunks)
}
