//! JPEG, through `zune-jpeg`, with any gain map applied.

mod segments;

use std::borrow::Cow;
use std::ops::Range;

use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use segments::Segments;

use super::ReadOptions;
use super::alpha::AlphaKind;
use super::color::Stated;
use super::exif::Exif;
use super::gain::{self, GainMap, Gains};
use super::layout::PhotoSphere;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size, unsupported};
use super::rows::{Encoding, Scalar, Unpacker, stream_in_order, zeroed};
use super::source::FileBytes;
use crate::texels::{SampleFormat, Sink, Texels};
use crate::{Error, Result, Warning, WarningKind};

const ISO_GAINS: &[u8] = b"urn:iso:std:iso:ts:21496:-1\0";
const ENCODING: Encoding = Encoding::rgb(Scalar::U8, 3);

type ImageDecoder<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let bytes = match source {
        FileBytes::Memory(bytes) => bytes,
        FileBytes::File { len, .. } => {
            let mut bytes = zeroed(len as usize)?;
            source.read_at(0, &mut bytes)?;
            bytes.into()
        }
    };
    let segments = Segments::read(&bytes)?;
    let base = 0..segments.len;
    let (decoder, size) = start(&bytes[base.clone()])?;
    let exif = segments.named(b"Exif\0\0").next().map(Exif::read).unwrap_or_default();
    let xmp = segments.xmp();
    let stated = decoder.icc_profile().map_or_else(|| exif.colors(), |icc| Stated::from_icc(&icc));
    let meaning = Meaning::of(ENCODING, AlphaKind::default(), &stated, options)?;

    let mut warnings = Vec::new();
    let gain_map = find_gain_map(&bytes, base.end, &exif, &mut warnings)?;
    if gain_map.is_none() && gain::is_announced(segments.named(ISO_GAINS).next(), &xmp) {
        return Err(Error::corrupt(
            "this Ultra HDR image has lost its gain map, and with it all bright light",
        ));
    }
    // Apple's picture tells of its gain map only by an index of further images.
    let (rest, is_apples) = (&bytes[base.end..], exif.apple_fraction(33).is_some());
    let is_cut = segments.named(b"MPF\0").next().is_some()
        && (is_apples || rest.starts_with(b"\xff\xd8"))
        && Segments::read(rest).is_err();
    if gain_map.is_none() && is_cut {
        return Err(Error::corrupt(
            "the file is truncated before its second image, which may hold all bright light",
        ));
    }
    let format = match gain_map {
        Some((_, Gains::Ranges(_))) => "Ultra HDR JPEG",
        Some((_, Gains::Headroom(_))) => "JPEG with Apple's gain map",
        None => "JPEG",
    };
    let unpacker = meaning.unpacker(ENCODING, false);
    let texels = exif.orientation().apply(Box::new(Jpeg { bytes, base, gain_map, size, unpacker }));
    let mut picture = meaning.picture(format, vec![texels]);
    picture.photo_sphere = PhotoSphere::read(&xmp);
    picture.warnings.extend(warnings);
    Ok(picture)
}

/// Looks through the JPEG images that follow the base image, among which may be a depth map.
fn find_gain_map(
    bytes: &[u8],
    mut at: usize,
    exif: &Exif,
    warnings: &mut Vec<Warning>,
) -> Result<Option<(Range<usize>, Gains)>> {
    while let Some(gap) = bytes[at..].windows(3).position(|start| start == b"\xff\xd8\xff") {
        at += gap;
        let (segments, is_whole) = Segments::read_as_far_as_it_goes(&bytes[at..]);
        let (image, xmp) = (at..at + segments.len, segments.xmp());
        match Gains::read(segments.named(ISO_GAINS).next(), &xmp, exif)? {
            Some(_) if !is_whole => return Err(Error::truncated()),
            Some(gains) => return Ok(Some((image, gains))),
            None if gain::is_apples(&xmp) => warnings.push(Warning::new(
                WarningKind::IgnoredMetadata,
                "its gain map has lost the headroom that scales it, so only the SDR picture counts; use the camera's original",
            )),
            None => {}
        }
        at = image.end;
    }
    Ok(None)
}

/// Reads an image's headers, and returns its decoder and size.
fn start(image: &[u8]) -> Result<(ImageDecoder<'_>, (u32, u32))> {
    // A lenient decoder would paint what is damaged or missing grey.
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(image), options);
    decoder.decode_headers().map_err(explain)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = checked_size(width as u64, height as u64)?;
    // Each block of 8 × 8 takes at least a bit.
    if width * height / 64 / 8 > image.len() {
        return Err(Error::truncated());
    }
    Ok((decoder, size))
}

fn explain(error: DecodeErrors) -> Error {
    match error {
        DecodeErrors::Unsupported(scheme) => unsupported(format_args!("this JPEG ({scheme:?})")),
        error if error.is_recoverable_eof() => Error::truncated(),
        error => Error::damaged("the JPEG data is damaged", error),
    }
}

struct Jpeg<'a> {
    bytes: Cow<'a, [u8]>,
    base: Range<usize>,
    gain_map: Option<(Range<usize>, Gains)>,
    size: (u32, u32),
    unpacker: Unpacker,
}

impl Jpeg<'_> {
    fn stream_base(&self, sink: &Sink<'_>) -> Result<()> {
        let (mut decoder, size) = start(&self.bytes[self.base.clone()])?;
        let mut lines = decoder.scanline_output();
        let stride = ENCODING.row_bytes(size.0);
        let fill = |mut rest: &mut [u8]| {
            while !rest.is_empty() {
                match lines.read_scanlines(rest, stride).map_err(explain)? {
                    ScanlineReadStatus::RowsProcessed { rows: rows @ 1.. } => {
                        rest = &mut rest[rows * stride..];
                    }
                    _ => return Err(Error::truncated()),
                }
            }
            Ok(())
        };
        stream_in_order(&self.unpacker, size, 1, fill, sink)
    }
}

impl Texels for Jpeg<'_> {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Some((image, gains)) = &self.gain_map else { return self.stream_base(sink) };
        let (mut decoder, size) = start(&self.bytes[image.clone()])?;
        let mut codes = zeroed(ENCODING.image_bytes(size) as usize)?;
        decoder.decode_into(&mut codes).map_err(explain)?;
        let gain_map = GainMap::new(codes, size, self.size, gains);
        self.stream_base(&|band| gain_map.apply(band, sink))
    }
}
