//! PNG, through the `png` crate.

mod text;

use std::io::{BufRead, Read, Seek};

use png::{BitDepth, DecodingError, Info, Reader, ScaledFloat, Transformations};

use super::ReadOptions;
use super::alpha::AlphaKind;
use super::color::Stated;
use super::exif::Exif;
use super::layout::PhotoSphere;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size, header_too_long};
use super::rows::{Encoding, Scalar, Unpacker, stream_in_order, zeroed};
use super::source::FileBytes;
use super::xmp::Xmp;
use crate::color::{Curve, primaries};
use crate::texels::{SampleFormat, Sink, Texels};
use crate::{Error, Result};

/// Deflate cannot shrink anything by more than this.
const MAX_RATIO: u64 = 1032;

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let reader = start(&source)?;
    let info = reader.info();
    let size = info.size();
    source.require(0, info.raw_row_length() as u64 * u64::from(size.1) / MAX_RATIO)?;
    let (color, depth) = reader.output_color_type();
    let scalar = if depth == BitDepth::Sixteen { Scalar::U16 } else { Scalar::U8 };
    let encoding = Encoding::rgb(scalar, color.samples());
    let meaning = Meaning::of(encoding, AlphaKind::Straight, &stated_colors(info), options)?;
    drop(reader);
    let photo_sphere = PhotoSphere::read(&Xmp::read(text::find_xmp(&source).as_deref()));
    let texels = Box::new(Png { source, size, unpacker: meaning.unpacker(encoding, true) });
    Ok(Picture { photo_sphere, ..meaning.picture(format!("PNG ({encoding})"), vec![texels]) })
}

fn start<'s>(source: &'s FileBytes) -> Result<Reader<impl BufRead + Seek + Send + 's>> {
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
        let mut stated = Stated::from_cicp(codes.color_primaries, codes.transfer_function);
        if !codes.is_video_full_range_image {
            let bits = if info.bit_depth == BitDepth::Sixteen { 16 } else { 8 };
            stated.curve = stated.curve.map(|curve| curve.narrow(bits));
        }
        return stated;
    }
    if let Some(profile) = &info.icc_profile {
        return Stated::from_icc(profile);
    }
    if let Some(exif) = &info.exif_metadata
        && (info.gamma(), info.chromaticities()) == (None, None)
    {
        return Exif::read(exif).colors();
    }
    let value = |number: ScaledFloat| f64::from(number.into_scaled()) / 1e5;
    // Writers state a gamma of 1/2.2 when they mean sRGB.
    let gamma = info.gamma().map(value).filter(|&g| g > 0.0 && (g - 1.0 / 2.2).abs() > 0.005);
    let primaries = info.chromaticities().map(|stated| {
        let points = [stated.red, stated.green, stated.blue, stated.white];
        primaries::stated(points.map(|(x, y)| [value(x), value(y)]))
    });
    Stated { curve: gamma.map(|gamma| Curve::gamma(1.0 / gamma)), primaries, ..Stated::default() }
}

fn explain(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => Error::reading(error),
        DecodingError::LimitsExceeded => header_too_long(),
        error => Error::damaged("the PNG data is damaged", error),
    }
}

struct Png<'a> {
    source: FileBytes<'a>,
    size: (u32, u32),
    unpacker: Unpacker,
}

impl Texels for Png<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        self.unpacker.format()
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
