//! Holds a TIFF header to the file's length, since the `tiff` crate takes memory on its word.

use std::io::{Read, Seek};

use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::Tag;

use super::{explain, number};
use crate::Result;
use crate::read::picture::{MAX_HEADER_BYTES, checked_size, header_too_long};
use crate::read::source::FileBytes;

const RGB: u8 = 2;

/// No compression that can be read shrinks anything by more than this.
const MAX_RATIO: u64 = 4096;

/// Checks that no tag of the first image counts more values than the file has bytes. Returns where
/// its photometric interpretation has its low byte, if that says RGB.
pub(super) fn check_tags(source: &FileBytes) -> Result<Option<u64>> {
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
    Ok(index.and_then(|index| {
        let value = index * entry_len + 4 + offset_len;
        let low_byte = entries[value..][..offset_len].iter().position(|&byte| byte != 0)?;
        (entries[value + low_byte] == RGB).then_some(first + (value + low_byte) as u64)
    }))
}

/// Checks that the strips or tiles lie within the file and can hold the image.
pub(super) fn check_chunks(
    decoder: &mut Decoder<impl Read + Seek>,
    source: &FileBytes,
    image_bytes: u64,
) -> Result<()> {
    let tags = match decoder.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => {
            let (width, height) = decoder.chunk_dimensions();
            checked_size(width.into(), height.into())?;
            [Tag::TileOffsets, Tag::TileByteCounts]
        }
    };
    let [offsets, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(explain));
    offsets?.into_iter().zip(lengths?).try_for_each(|(at, len)| source.require(at, len))?;
    let is_compressed = number(decoder, Tag::Compression)? != 1;
    source.require(0, if is_compressed { image_bytes / MAX_RATIO } else { image_bytes })
}
