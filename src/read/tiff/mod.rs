//! TIFF, through the `tiff` crate. Only the first image is read.

mod bands;
mod chunks;
mod claims;
mod codecs;
mod log_luv;

use std::io::{Read, Seek};
use std::sync::Arc;

use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::{ByteOrder, Tag};
use tiff::{ColorType, TiffError};

use bands::{AsBands, LOG_LUV, Photometric, WHITE_IS_ZERO};
use chunks::Chunked;
use codecs::{ChunkDecoder, Codec, SGI_LOG};

use super::alpha::AlphaKind;
use super::color::Stated;
use super::layout::PhotoSphere;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size, header_too_long, unsupported};
use super::rows::{Encoding, Orientation, Scalar, Stored};
use super::source::FileBytes;
use super::xmp::Xmp;
use super::{ReadOptions, exif};
use crate::color::{Curve, primaries};
use crate::texels::Texels;
use crate::{Error, Result};

const MAX_CHANNELS: usize = 16;
const XMP: Tag = Tag::Unknown(700);

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let photometric = claims::check_tags(&source)?;
    let mut decoder = start(&source, photometric)?;
    let (width, height) = decoder.dimensions().map_err(explain)?;
    let size = checked_size(width.into(), height.into())?;
    let compression = number(&mut decoder, Tag::Compression)?;
    if number(&mut decoder, Tag::FillOrder)? == 2 {
        return Err(unsupported("a TIFF file with the bits of its bytes reversed (FillOrder 2)"));
    }
    let is_log_luv = photometric.value == LOG_LUV;
    let is_planar = number(&mut decoder, Tag::PlanarConfiguration)? == 2;
    if is_log_luv != (compression == SGI_LOG) || is_log_luv && is_planar {
        return Err(unsupported("a logarithmic TIFF file other than LogLuv of 32 bits"));
    }
    let (scalar, channels) =
        if is_log_luv { (Scalar::Float, 3) } else { texel_type(&mut decoder)? };
    let extras = decoder.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).map_err(explain)?;
    let extras = extras.unwrap_or_default();
    let alpha = match extras.first() {
        Some(0) => AlphaKind::Spare,
        Some(1) => AlphaKind::Premultiplied,
        _ => AlphaKind::Straight,
    };
    // Tools for maps and science write colours as grey with two unnamed extra channels.
    let encoding = match extras.len() + 1 == channels && alpha != AlphaKind::Spare {
        true => Encoding::Channels { scalar, count: channels, rgb: [0; 3] },
        false => Encoding::rgb(scalar, channels),
    };
    let chunks = claims::check_chunks(&mut decoder, &source, encoding.image_bytes(size))?;
    let orientation = Orientation::from_tag(number(&mut decoder, Tag::Orientation)?);
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile);
    let stated = match profile {
        _ if is_log_luv => Stated::new(Curve::Linear, primaries::XYZ),
        Ok(profile) => Stated::from_icc(&profile),
        Err(_) => exif_colors(&mut decoder).unwrap_or_default(),
    };
    let meaning = Meaning::of(encoding, alpha, &stated, options)?;
    let photo_sphere = PhotoSphere::read(&Xmp::read(decoder.get_tag_u8_vec(XMP).ok().as_deref()));
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let (stride, big_endian) =
        (encoding.row_bytes(width), decoder.byte_order() == ByteOrder::BigEndian);
    let plain_rows = if is_planar { None } else { plain_rows(&mut decoder, channels, stride)? };
    let predictor = number(&mut decoder, Tag::Predictor)?;
    drop(decoder);
    let (mut buffer, (first, len)) = (Vec::new(), chunks.first().copied().unwrap_or_default());
    let codec = Codec::of(compression, source.bytes_at(first, len.min(2) as usize, &mut buffer)?);
    // Only the crate inverts such samples.
    let own_decoder =
        codec.filter(|_| photometric.value != WHITE_IS_ZERO).map(|codec| ChunkDecoder {
            codec,
            chunks,
            width: chunk_width as usize,
            channels: if is_planar { 1 } else { channels },
            sample_bytes: scalar.bytes(),
            predictor,
            big_endian,
        });

    let texels: Box<dyn Texels> = if let Some(offset) = plain_rows {
        source.require(offset, encoding.image_bytes(size))?;
        let unpacker = meaning.unpacker(encoding, big_endian);
        Box::new(Stored { source: Arc::new(source), offsets: vec![offset], size, stride, unpacker })
    } else {
        Box::new(Chunked {
            source,
            photometric,
            own_decoder,
            size,
            chunk_size: (chunk_width.clamp(1, width), chunk_height.clamp(1, height)),
            planes: if is_planar { channels } else { 1 },
            unpacker: meaning.unpacker(encoding, cfg!(target_endian = "big")),
        })
    };
    let layers = vec![orientation.apply(texels)];
    Ok(Picture { photo_sphere, ..meaning.picture(format!("TIFF ({encoding})"), layers) })
}

fn start<'s>(
    source: &'s FileBytes,
    photometric: Photometric,
) -> Result<Decoder<impl Read + Seek + 's>> {
    // A strip may be the whole image, and its length is checked against the file's.
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = usize::MAX;
    Ok(Decoder::new(AsBands::new(source.reader(), photometric))
        .map_err(explain)?
        .with_limits(limits))
}

/// The Exif crate would need the whole file in memory.
fn exif_colors(decoder: &mut Decoder<impl Read + Seek>) -> Option<Stated> {
    const COLOR_SPACE: Tag = Tag::Unknown(0xa001);
    const INTEROPERABILITY: Tag = Tag::Unknown(0xa005);
    const INDEX: Tag = Tag::Unknown(1);
    let follow = |decoder: &mut Decoder<_>, pointer: tiff::decoder::ifd::Value| {
        decoder.read_directory(pointer.into_ifd_pointer().ok()?).ok()
    };
    let pointer = decoder.get_tag(Tag::ExifDirectory).ok()?;
    let fields = follow(decoder, pointer)?;
    let color_space = decoder.read_directory_tags(&fields).get_tag_u32(COLOR_SPACE).ok();
    let pointer = decoder.read_directory_tags(&fields).get_tag(INTEROPERABILITY).ok();
    let index = pointer.and_then(|pointer| follow(decoder, pointer));
    let index = index
        .and_then(|fields| decoder.read_directory_tags(&fields).get_tag_ascii_string(INDEX).ok());
    Some(exif::stated_colors(color_space, index.unwrap_or_default().as_bytes()))
}

/// Where the rows start, if they lie one after another just as they are. Such a file is streamed
/// even where it is one strip, as many are.
fn plain_rows(
    decoder: &mut Decoder<impl Read + Seek>,
    channels: usize,
    stride: usize,
) -> Result<Option<u64>> {
    if decoder.get_chunk_type() != ChunkType::Strip
        || number(decoder, Tag::Compression)? != 1
        || number(decoder, Tag::Predictor)? != 1
        || u64::from(number(decoder, Tag::PhotometricInterpretation)?) == WHITE_IS_ZERO
        || usize::from(number(decoder, Tag::SamplesPerPixel)?) != channels
    {
        return Ok(None);
    }
    let strip_len = stride as u64 * u64::from(decoder.chunk_dimensions().1);
    let offsets = decoder.get_tag_u64_vec(Tag::StripOffsets).map_err(explain)?;
    let follow_on = offsets.windows(2).all(|pair| pair[0] + strip_len == pair[1]);
    Ok(offsets.first().copied().filter(|_| follow_on))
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
        (FLOAT, 64) => Scalar::Double,
        _ => return refuse(),
    };
    Ok((scalar, channels))
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) if error.raw_os_error().is_some() => Error::reading(error),
        TiffError::UnsupportedError(what) => unsupported(format_args!("this TIFF file ({what})")),
        TiffError::LimitsExceeded => header_too_long(),
        error => Error::damaged("the TIFF data is truncated or damaged", error),
    }
}
