//! TGA, BMP and WebP, through the `image` crate.

use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::ReadOptions;
use super::alpha::AlphaKind;
use super::color::Stated;
use super::exif::Exif;
use super::layout::PhotoSphere;
use super::meaning::Meaning;
use super::picture::{Picture, checked_size, unsupported};
use super::rows::{Encoding, Scalar, Whole};
use super::source::FileBytes;
use super::xmp::Xmp;
use crate::{Error, Result};

/// In TGA and BMP, two bytes stand for a run of 255 texels at most.
const MAX_TEXELS_A_BYTE: u64 = 128;

/// TGA has no signature, but few other files start with fields that all make sense.
pub(super) fn starts_like_tga(start: &[u8]) -> bool {
    let Some(header) = start.first_chunk::<18>() else { return false };
    let [_, has_palette, kind, .., depth, flags] = *header;
    let kind_fits = match kind {
        1 | 9 => has_palette == 1 && matches!(header[7], 15 | 16 | 24 | 32),
        2 | 3 | 10 | 11 => has_palette <= 1,
        _ => false,
    };
    let has_texels = header[12..14] != [0; 2] && header[14..16] != [0; 2];
    kind_fits && has_texels && matches!(depth, 8 | 15 | 16 | 24 | 32) && flags < 64
}

pub(super) fn open<'a>(
    source: FileBytes<'a>,
    format: ImageFormat,
    options: &ReadOptions,
) -> Result<Picture<'a>> {
    let name = match format {
        ImageFormat::Tga => "TGA",
        ImageFormat::Bmp => "BMP",
        _ => "WebP",
    };
    let explain = move |error| explain(name, error);
    let mut decoder = start(&source, format).map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width.into(), height.into())?;
    if format == ImageFormat::WebP {
        // The lossy decoder would make up what is cut off.
        let mut stated_len = [0; 4];
        source.read_at(4, &mut stated_len)?;
        source.require(8, u32::from_le_bytes(stated_len).into())?;
    } else {
        source.require(0, u64::from(width) * u64::from(height) / MAX_TEXELS_A_BYTE)?;
    }
    let color = decoder.color_type();
    let is_deep = color.bytes_per_pixel() > color.channel_count();
    let scalar = if is_deep { Scalar::U16 } else { Scalar::U8 };
    let encoding = Encoding::rgb(scalar, color.channel_count().into());

    let exif = decoder.exif_metadata().map_err(explain)?.unwrap_or_default();
    let exif = Exif::read(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif));
    let profile = decoder.icc_profile().map_err(explain)?;
    let stated = profile.map_or_else(|| exif.colors(), |profile| Stated::from_icc(&profile));
    let photo_sphere =
        PhotoSphere::read(&Xmp::read(decoder.xmp_metadata().map_err(explain)?.as_deref()));
    drop(decoder);

    let meaning = Meaning::of(encoding, AlphaKind::Straight, &stated, options)?;
    let unpacker = meaning.unpacker(encoding, cfg!(target_endian = "big"));
    let decode = move |rows: &mut [u8]| {
        let decoder = start(&source, format).map_err(explain)?;
        // The file may have changed since it was opened.
        if decoder.total_bytes() != rows.len() as u64 {
            return Err(Error::truncated());
        }
        decoder.read_image(rows).map_err(explain)
    };
    let texels = exif.orientation().apply(Box::new(Whole { size, unpacker, decode }));
    Ok(Picture { photo_sphere, ..meaning.picture(format!("{name} ({encoding})"), vec![texels]) })
}

fn start<'s>(
    source: &'s FileBytes,
    format: ImageFormat,
) -> image::ImageResult<impl ImageDecoder + 's> {
    let mut reader = ImageReader::with_format(source.reader(), format);
    reader.no_limits();
    reader.into_decoder()
}

fn explain(name: &str, error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) if error.raw_os_error().is_some() => Error::reading(error),
        ImageError::Unsupported(what) => unsupported(format_args!("this {name} file ({what})")),
        error => Error::damaged(&format!("the {name} data is truncated or damaged"), error),
    }
}
