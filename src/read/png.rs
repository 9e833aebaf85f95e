//! PNG, through the `png` crate.

use std::io::{BufRead, Read, Seek};

use png::{BitDepth, DecodingError, Info, Reader, ScaledFloat, Transformations};

use super::ReadOptions;
use super::color::{Curve, Stated, primaries};
use super::picture::{Picture, checked_size, header_too_long};
use super::rows::{Encoding, Scalar, Unpacker, stream_in_order, zeroed};
use super::source::Source;
use crate::texels::{SampleFormat, Sink, Texels};
use crate::{Error, Result};

/// Deflate cannot shrink anything by more than this.
const MAX_RATIO: u64 = 1032;

pub(super) fn open<'a>(source: Source<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let reader = start(&source)?;
    let info = reader.info();
    let size = info.size();
    source.require(0, info.raw_row_length() as u64 * u64::from(size.1) / MAX_RATIO)?;
    let (color, depth) = reader.output_color_type();
    let scalar = if depth == BitDepth::Sixteen { Scalar::U16 } else { Scalar::U8 };
    let encoding = Encoding::rgb(scalar, color.samples());
    let stated = stated_colors(info);
    drop(reader);
    let unpacker = Unpacker::new(encoding, true, stated.curve_for(encoding, options).as_ref());
    let picture = Picture::new(format!("PNG ({encoding})"), Png { source, size, unpacker });
    Ok(stated.label(picture, encoding, options))
}

fn start<'s>(source: &'s Source) -> Result<Reader<impl BufRead + Seek + Send + 's>> {
    let mut decoder = png::Decoder::new(source.reader());
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(explain)?.size();
    checked_size(width.into(), height.into())?;
    decoder.read_info().map_err(explain)
}

/// Reads the chunks on colour in the order of precedence that the standard gives them.
fn stated_colors(info: &Info) -> Stated {
    if let Some(codes) = info.coding_independent_code_points {
        let primaries = match codes.color_primaries {
            1 => Some(primaries::REC709),
            9 => Some(primaries::REC2020),
            12 => Some(primaries::P3),
            _ => None,
        };
        let curve = match codes.transfer_function {
            1 | 6 | 14 | 15 => Some(Curve::REC709),
            4 => Some(Curve::gamma(2.2)),
            8 => Some(Curve::Linear),
            13 => Some(Curve::SRGB),
            16 => Some(Curve::Pq),
            _ => None,
        };
        if primaries.is_none() || curve.is_none() || !codes.is_video_full_range_image {
            return Stated::not_understood("the cICP chunk");
        }
        return Stated { curve, primaries, ..Stated::default() };
    }
    if let Some(profile) = &info.icc_profile {
        return Stated::from_icc(profile);
    }
    let value = |number: ScaledFloat| f64::from(number.into_scaled()) / 1e5;
    // Writers state a gamma of 1/2.2 when they mean sRGB.
    let gamma = info.gamma().map(value).filter(|&g| g > 0.0 && (g - 1.0 / 2.2).abs() > 0.005);
    let primaries = info.chromaticities().map(|stated| {
        let points = [stated.red, stated.green, stated.blue, stated.white];
        primaries::from_xy(points.map(|(x, y)| [value(x), value(y)]))
    });
    Stated { curve: gamma.map(|gamma| Curve::gamma(1.0 / gamma)), primaries, ..Stated::default() }
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => Error::reading(error),
        DecodingError::LimitsExceeded => header_too_long(),
        error => Error::corrupt(format!("the PNG data is damaged ({error})")),
    }
}

struct Png<'a> {
    source: Source<'a>,
    size: (u32, u32),
    unpacker: Unpacker,
}

impl Texels for Png<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let mut reader = start(&self.source)?;
        let encoding = self.unpacker.encoding;
        if reader.info().interlaced {
            let mut image = zeroed(encoding.image_bytes(self.size) as usize)?;
            reader.next_frame(&mut image).map_err(explain)?;
            let mut rest = &image[..];
            let fill = |rows: &mut [u8]| rest.read_exact(rows).map_err(Error::reading);
            return stream_in_order(&self.unpacker, self.size, 1, fill, sink);
        }
        let fill = |rows: &mut [u8]| {
            for row in rows.chunks_exact_mut(encoding.row_bytes(self.size.0)) {
                reader.read_row(row).map_err(explain)?.ok_or_else(Error::truncated)?;
            }
            Ok(())
        };
        stream_in_order(&self.unpacker, self.size, 1, fill, sink)?;
        // The last chunk's checksum comes after the last row.
        reader.next_row().map(drop).map_err(explain)
    }
}
