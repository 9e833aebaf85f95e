//! TIFF, through the `tiff` crate: the first image, a row of strips or tiles at a time.

use std::io::{Read, Seek};

use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::ReadOptions;
use super::color::Stated;
use super::picture::{Picture, checked_size, header_too_long, unsupported};
use super::rows::{BandBuffer, Encoding, Orientation, Scalar, Unpacker, band_rows, bands, zeroed};
use super::source::Source;
use crate::texels::{SampleFormat, Sink, Texels, in_parallel};
use crate::{Error, Result};

/// No compression that can be read shrinks anything by more than this.
const MAX_RATIO: u64 = 4096;
const MAX_CHANNELS: usize = 16;

pub(super) fn open<'a>(source: Source<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let mut decoder = Decoder::new(source.reader()).map_err(explain)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width.into(), height.into())?;
    let (scalar, channels) = texel_type(&mut decoder)?;
    let encoding = Encoding::rgb(scalar, channels);
    check_length(&mut decoder, &source, encoding.image_bytes(size))?;
    let is_planar = number(&mut decoder, Tag::PlanarConfiguration)? == 2;
    let orientation = Orientation::from_tag(number(&mut decoder, Tag::Orientation)?);
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile);
    let stated = profile.map(|profile| Stated::from_icc(&profile)).unwrap_or_default();
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    drop(decoder);

    let curve = stated.curve_for(encoding, options);
    let texels = Tiff {
        source,
        size,
        chunk_size: (chunk_width.clamp(1, width), chunk_height.clamp(1, height)),
        planes: if is_planar { channels } else { 1 },
        unpacker: Unpacker::new(encoding, cfg!(target_endian = "big"), curve.as_ref()),
    };
    let layers = vec![orientation.apply(Box::new(texels))];
    Ok(stated.label(Picture::of_layers(format!("TIFF ({encoding})"), layers), encoding, options))
}

/// The first value of a tag whose default is 1.
fn number(decoder: &mut Decoder<impl Read + Seek>, tag: Tag) -> Result<u16> {
    let values = decoder.find_tag_unsigned_vec(tag).map_err(explain)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(1))
}

fn texel_type(decoder: &mut Decoder<impl Read + Seek>) -> Result<(Scalar, usize)> {
    const UNSIGNED: u16 = 1;
    const FLOAT: u16 = 3;
    let color = decoder.colortype().map_err(explain)?;
    let channels = usize::from(color.num_samples());
    let is_grey_or_rgb = matches!(
        color,
        ColorType::Gray(_) | ColorType::RGB(_) | ColorType::RGBA(_) | ColorType::Multiband { .. }
    );
    let refuse = || Err(unsupported(format_args!("a TIFF file of this type ({color:?})")));
    let scalar = match (number(decoder, Tag::SampleFormat)?, color.bit_depth()) {
        _ if !is_grey_or_rgb || channels > MAX_CHANNELS => return refuse(),
        (UNSIGNED, 8) => Scalar::U8,
        (UNSIGNED, 16) => Scalar::U16,
        (FLOAT, 16) => Scalar::Half,
        (FLOAT, 32) => Scalar::Float,
        _ => return refuse(),
    };
    Ok((scalar, channels))
}

/// Checks that the chunks lie within the file and can hold the image.
fn check_length(
    decoder: &mut Decoder<impl Read + Seek>,
    source: &Source,
    image_bytes: u64,
) -> Result<()> {
    let tags = match decoder.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let [offsets, lengths] = tags.map(|tag| decoder.get_tag_u64_vec(tag).map_err(explain));
    offsets?.into_iter().zip(lengths?).try_for_each(|(at, len)| source.require(at, len))?;
    let is_compressed = number(decoder, Tag::Compression)? != 1;
    source.require(0, if is_compressed { image_bytes / MAX_RATIO } else { image_bytes })
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) if error.raw_os_error().is_some() => Error::reading(error),
        TiffError::UnsupportedError(what) => unsupported(format_args!("this TIFF file ({what})")),
        TiffError::LimitsExceeded => header_too_long(),
        error => Error::corrupt(format!("the TIFF data is truncated or damaged ({error})")),
    }
}

struct Tiff<'a> {
    source: Source<'a>,
    size: (u32, u32),
    /// The size of a strip or tile.
    chunk_size: (u32, u32),
    /// The number of chunks that share a texel's channels.
    planes: usize,
    unpacker: Unpacker,
}

impl Tiff<'_> {
    /// Decodes the chunks that start at row `top` into interleaved rows.
    fn read_chunk_row(
        &self,
        decoder: &mut Decoder<impl Read + Seek>,
        top: u32,
        rows: &mut [u8],
    ) -> Result<()> {
        let ((width, height), (chunk_width, chunk_height)) = (self.size, self.chunk_size);
        let (across, down) = (width.div_ceil(chunk_width), height.div_ceil(chunk_height));
        if across == 1 && self.planes == 1 {
            return decoder.read_chunk_bytes(top / chunk_height, rows).map_err(explain);
        }
        let texel_bytes = self.unpacker.encoding.row_bytes(1);
        let stride = width as usize * texel_bytes;
        let unit = texel_bytes / self.planes;
        let mut chunk = zeroed(chunk_width as usize * unit * (rows.len() / stride))?;
        for plane in 0..self.planes {
            for (column, (left, columns)) in bands(width, chunk_width).enumerate() {
                let chunk_row = plane * down as usize + (top / chunk_height) as usize;
                let index = chunk_row * across as usize + column;
                decoder.read_chunk_bytes(index as u32, &mut chunk).map_err(explain)?;
                let lines = chunk.chunks_exact(columns as usize * unit);
                for (row, line) in rows.chunks_exact_mut(stride).zip(lines) {
                    let row = &mut row[left as usize * texel_bytes + plane * unit..];
                    for (to, from) in row.chunks_mut(texel_bytes).zip(line.chunks_exact(unit)) {
                        to[..unit].copy_from_slice(from);
                    }
                }
            }
        }
        Ok(())
    }
}

impl Texels for Tiff<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.encoding.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let ((width, height), chunk_height) = (self.size, self.chunk_size.1);
        let stride = self.unpacker.encoding.row_bytes(width);
        let mut jobs = bands(height, band_rows(width).next_multiple_of(chunk_height));
        in_parallel(
            |_| Ok(jobs.next()),
            |(first, rows), (decoder, bytes, buffer): &mut (Option<_>, Vec<u8>, BandBuffer)| {
                let decoder = match decoder {
                    Some(decoder) => decoder,
                    None => decoder.insert(Decoder::new(self.source.reader()).map_err(explain)?),
                };
                if bytes.len() != rows as usize * stride {
                    *bytes = zeroed(rows as usize * stride)?;
                }
                let chunk_rows = bytes.chunks_mut(chunk_height as usize * stride);
                for (chunk_row, (top, _)) in chunk_rows.zip(bands(rows, chunk_height)) {
                    self.read_chunk_row(decoder, first + top, chunk_row)?;
                }
                bands(rows, band_rows(width)).try_for_each(|(top, rows)| {
                    let bytes = &bytes[top as usize * stride..];
                    sink(self.unpacker.unpack(bytes, stride, first + top, (width, rows), buffer))
                })
            },
        )
    }
}
