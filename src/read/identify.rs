//! Tells a file's format from its first bytes, and calls a file that is no map what it is.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use image::ImageFormat;

use super::picture::{Picture, unsupported};
use super::source::FileBytes;
use super::unchanged::Stamp;
use super::{ReadOptions, bitmap, exr, jpeg, pfm, png, radiance, texture, tiff};
use crate::{Error, ErrorKind, Result, Setting, message};

/// Enough for every signature, and for the blank lines that a web page may start with.
const START_LEN: u64 = 512;
const MAX_PIPE_BYTES: u64 = 4 << 30;

#[derive(Clone, Copy, PartialEq)]
enum FileFormat {
    Exr,
    Radiance,
    Png,
    Jpeg,
    Tiff,
    Pfm,
    Dds,
    Ktx1,
    Ktx2,
    Babylon,
    Tga,
    Bmp,
    WebP,
    JpegXl,
    Avif,
}

const SIGNATURES: &[(&[u8], FileFormat)] = &[
    (b"\x76\x2f\x31\x01", FileFormat::Exr),
    (b"#?", FileFormat::Radiance),
    (b"\x89PNG", FileFormat::Png),
    (b"\xff\xd8\xff", FileFormat::Jpeg),
    (b"II*\0", FileFormat::Tiff),
    (b"MM\0*", FileFormat::Tiff),
    (b"II+\0", FileFormat::Tiff),
    (b"MM\0+", FileFormat::Tiff),
    (b"PF", FileFormat::Pfm),
    (b"Pf", FileFormat::Pfm),
    (b"DDS ", FileFormat::Dds),
    (b"\xabKTX 11\xbb", FileFormat::Ktx1),
    (b"\xabKTX 20\xbb", FileFormat::Ktx2),
    (texture::babylon::MAGIC, FileFormat::Babylon),
    (b"BM", FileFormat::Bmp),
    (b"\xff\x0a", FileFormat::JpegXl),
    (b"\0\0\0\x0cJXL ", FileFormat::JpegXl),
];

/// Image formats without a reader: where the signature stands, the signature, and the name.
const OTHER_IMAGES: &[(usize, &[u8], &str)] = &[
    (4, b"ftyp", "HEIF or MP4"),
    (0, b"8BPS", "Photoshop"),
    (0, b"GIF8", "GIF"),
    (0, b"P5\n", "PGM"),
    (0, b"P6\n", "PPM"),
    (0, b"P6 ", "PPM"),
    (0, b"SDPX", "DPX"),
    (0, b"XPDS", "DPX"),
    (0, b"qoif", "QOI"),
];

const ARCHIVES: &[&[u8]] = &[b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ"];

pub(super) fn open_file(path: &Path, options: &ReadOptions) -> Result<Picture<'static>> {
    let file = Arc::new(File::open(path).map_err(Error::reading)?);
    let metadata = file.metadata().map_err(Error::reading)?;
    if !metadata.is_file() {
        return open(drain(&*file)?, options);
    }
    let source =
        FileBytes::File { file: file.clone(), len: metadata.len(), tap: options.tap.clone() };
    let stamp = Stamp::new(file, metadata);
    let mut picture = stamp.vouch_for(open(source, options))?;
    picture.layers = picture.layers.into_iter().map(|texels| stamp.guard(texels)).collect();
    Ok(picture)
}

pub(super) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let format = format_of(&source)?;
    let is_texture = matches!(format, FileFormat::Dds | FileFormat::Ktx1 | FileFormat::Ktx2);
    if format != FileFormat::Exr && !is_texture {
        refuse_layer(options)?;
    }
    let picture = match format {
        FileFormat::Exr => exr::open(source, options),
        FileFormat::Radiance => radiance::open(source, options),
        FileFormat::Png => png::open(source, options),
        FileFormat::Jpeg => jpeg::open(source, options),
        FileFormat::Tiff => tiff::open(source, options),
        FileFormat::Pfm => pfm::open(source, options),
        FileFormat::Dds => texture::dds::open(source, options),
        FileFormat::Ktx1 => texture::ktx1::open(source, options),
        FileFormat::Ktx2 => texture::ktx2::open(source, options),
        FileFormat::Babylon => texture::babylon::open(source, options),
        FileFormat::Tga => bitmap::open(source, ImageFormat::Tga, options),
        FileFormat::Bmp => bitmap::open(source, ImageFormat::Bmp, options),
        FileFormat::WebP => bitmap::open(source, ImageFormat::WebP, options),
        #[cfg(feature = "jpeg-xl")]
        FileFormat::JpegXl => super::jpeg_xl::open(source, options),
        #[cfg(not(feature = "jpeg-xl"))]
        FileFormat::JpegXl => Err(super::picture::left_out("JPEG XL", "jpeg-xl")),
        #[cfg(feature = "avif")]
        FileFormat::Avif => super::avif::open(source, options),
        #[cfg(not(feature = "avif"))]
        FileFormat::Avif => Err(super::picture::left_out("AVIF", "avif")),
    }?;
    match &options.layer {
        Some(number) if is_texture => texture::keep_layer(picture, number),
        _ => Ok(picture),
    }
}

/// Whether a file starts like an image in one of the formats that can be read.
pub(super) fn is_image(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(START_LEN).read_to_end(&mut start)).is_ok()
        && identify(&start).is_ok()
}

/// The name of the image format, readable or not, that a file's first bytes announce.
pub(crate) fn image_format(start: &[u8]) -> Option<&'static str> {
    let name = |format| match format {
        FileFormat::Exr => "OpenEXR",
        FileFormat::Radiance => "Radiance",
        FileFormat::Png => "PNG",
        FileFormat::Jpeg => "JPEG",
        FileFormat::Tiff => "TIFF",
        FileFormat::Pfm => "PFM",
        FileFormat::Dds => "DDS",
        FileFormat::Ktx1 => "KTX",
        FileFormat::Ktx2 => "KTX2",
        FileFormat::Babylon => "Babylon.js .env",
        FileFormat::Tga => "TGA",
        FileFormat::Bmp => "BMP",
        FileFormat::WebP => "WebP",
        FileFormat::JpegXl => "JPEG XL",
        FileFormat::Avif => "AVIF",
    };
    identify(start).ok().map(name).or_else(|| other_image(start))
}

fn other_image(start: &[u8]) -> Option<&'static str> {
    let has = |at: usize, bytes| start.get(at..).is_some_and(|rest| rest.starts_with(bytes));
    OTHER_IMAGES.iter().find(|(at, bytes, _)| has(*at, bytes)).map(|&(.., name)| name)
}

/// For inputs that have no layers to choose from.
pub(super) fn refuse_layer(options: &ReadOptions) -> Result<()> {
    match options.layer {
        Some(_) => Err(Error::invalid(message!(
            "only OpenEXR, DDS and KTX files have layers; leave out ",
            Setting::Layer.unset()
        ))),
        None => Ok(()),
    }
}

/// Takes a pipe into memory, since it can be read only once, provided that it starts like an image.
pub(super) fn drain(pipe: impl Read) -> Result<FileBytes<'static>> {
    let mut bytes = Vec::new();
    let mut pipe = pipe.take(START_LEN);
    pipe.read_to_end(&mut bytes).map_err(Error::reading)?;
    identify(&bytes)?;
    pipe.set_limit(MAX_PIPE_BYTES + 1 - START_LEN);
    pipe.read_to_end(&mut bytes).map_err(Error::reading)?;
    if pipe.limit() == 0 {
        let message = "the input is past the limit of 4 GiB for a pipe; save it as a file first";
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(FileBytes::Memory(bytes.into()))
}

fn format_of(source: &FileBytes) -> Result<FileFormat> {
    identify(source.bytes_at(0, source.len().min(START_LEN) as usize, &mut Vec::new())?)
}

fn identify(start: &[u8]) -> Result<FileFormat> {
    match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some(&(_, format)) => Ok(format),
        None if start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP") => {
            Ok(FileFormat::WebP)
        }
        None if lists_avif_brand(start) => Ok(FileFormat::Avif),
        None if bitmap::starts_like_tga(start) => Ok(FileFormat::Tga),
        None => Err(explain(start)),
    }
}

/// The first box of a HEIF file lists what kinds of file it is.
fn lists_avif_brand(start: &[u8]) -> bool {
    let [len, [b'f', b't', b'y', b'p'], brands @ ..] = start.as_chunks().0 else { return false };
    let count = (u32::from_be_bytes(*len) as usize / 4).saturating_sub(2);
    brands.iter().take(count).any(|brand| matches!(brand, b"avif" | b"avis"))
}

fn explain(start: &[u8]) -> Error {
    if start.is_empty() {
        return Error::corrupt("the file is empty");
    }
    if SIGNATURES.iter().any(|(signature, _)| signature.starts_with(start)) {
        return Error::truncated();
    }
    if let Some(name) = other_image(start) {
        return unsupported(format_args!("{name} files"));
    }
    let text = String::from_utf8_lossy(start).to_lowercase();
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let message = if text.starts_with("version https://git-lfs") {
        "this is a Git LFS pointer, not the image; fetch the image with `git lfs pull`"
    } else if text.starts_with("<!doctype html") || text.starts_with('<') && text.contains("<html")
    {
        "this is an HTML page, not an image; download the file itself, through the page's download or raw link"
    } else if text.starts_with(['<', '{']) {
        "this is XML or JSON text, perhaps a server's error, not an image; download the file again"
    } else if start.starts_with(b"SH9\0") {
        "this is a .sh9 file, which holds baked coefficients and no texels; use the map that it was baked from"
    } else if ARCHIVES.iter().any(|signature| start.starts_with(signature)) {
        "this is a compressed archive, not an image; unpack it first"
    } else {
        "this is not an OpenEXR, Radiance, PNG, JPEG, JPEG XL, AVIF, WebP, TIFF, TGA, BMP, PFM, DDS, KTX or .env file; export the map in one of those formats"
    };
    Error::new(ErrorKind::Unsupported, message)
}
