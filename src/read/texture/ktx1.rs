//! KTX 1 files, which describe their texels as an OpenGL upload would.

use super::{Counts, Keys, TexelType, Texture, read_words};
use crate::read::ReadOptions;
use crate::read::picture::{Picture, unsupported};
use crate::read::rows::{BlockFormat, Encoding, Scalar};
use crate::read::source::FileBytes;
use crate::{Error, Result};

const HEADER_BYTES: u64 = 64;
const ETC1: u32 = 0x8d64;

pub(crate) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let big_endian = match read_words(&source, 12, false)? {
        [0x0403_0201] => false,
        [0x0102_0304] => true,
        _ => return Err(Error::corrupt("the KTX header is damaged")),
    };
    let [gl_type, _, format, internal, _, width, height, depth, layers, faces, mips, keys_len] =
        read_words(&source, 16, big_endian)?;
    let encoding = gl_encoding(gl_type, format, internal).ok_or_else(|| {
        unsupported(format_args!("the KTX format {internal:#06x} with the type {gl_type:#06x}"))
    })?;
    let counts = Counts { width, height, depth, layers, faces, mips };
    let texture = Texture {
        big_endian,
        orientation: Keys::read(&source, HEADER_BYTES, keys_len, big_endian)?.orientation(),
        ..Texture::new("KTX", counts, gl_type_of(encoding, internal), options)?
    };

    // Rows should be padded to four bytes, and the length should be one face's only for a lone
    // cube. Writers get both wrong, so the stated length decides.
    let mut level = HEADER_BYTES + u64::from(keys_len);
    for _ in 0..options.mip {
        let [stated_len] = read_words(&source, level, big_endian)?;
        let images = if layers == 0 { faces.max(1) } else { 1 };
        level += 4 + u64::from(images) * u64::from(stated_len).next_multiple_of(4);
    }
    let (width, height) = texture.size;
    let [stated_len] = read_words(&source, level, big_endian)?;
    let row_bytes = encoding.row_bytes(width);
    for row_stride in [row_bytes.next_multiple_of(4), row_bytes] {
        let image = row_stride as u64 * encoding.stored_rows(height) as u64;
        let image_stride = match u64::from(stated_len) {
            len if len == image => image.next_multiple_of(4),
            len if len == image * texture.images() => image,
            _ => continue,
        };
        return texture.stored(source, level + 4, image_stride, row_stride);
    }
    Err(Error::corrupt(format!("{stated_len} bytes do not match images of {width}×{height}")))
}

fn gl_encoding(gl_type: u32, format: u32, internal: u32) -> Option<Encoding> {
    const COMPRESSED: u32 = 0;
    const UNSIGNED_BYTE: u32 = 0x1401;
    const UNSIGNED_SHORT: u32 = 0x1403;
    const FLOAT: u32 = 0x1406;
    const HALF_FLOAT: u32 = 0x140b;
    const HALF_FLOAT_OES: u32 = 0x8d61;
    const R11F_G11F_B10F: u32 = 0x8c3a;
    const UNSIGNED_INT_10F_11F_11F_REV: u32 = 0x8c3b;
    const UNSIGNED_INT_5_9_9_9_REV: u32 = 0x8c3e;
    const UNSIGNED_INT_2_10_10_10_REV: u32 = 0x8368;
    const RED: u32 = 0x1903;
    const RGB: u32 = 0x1907;
    const RGBA: u32 = 0x1908;
    const LUMINANCE: u32 = 0x1909;
    const BGR: u32 = 0x80e0;
    const BGRA: u32 = 0x80e1;

    let scalar = match gl_type {
        // bimg writes this type for every format.
        COMPRESSED => return gl_block(internal).map(Encoding::Blocks).or(gl_sized(internal)),
        UNSIGNED_INT_2_10_10_10_REV => return Some(Encoding::Rgb10A2 { is_bgr: format == BGRA }),
        // cmgen writes the internal format in place of the type.
        UNSIGNED_INT_10F_11F_11F_REV | R11F_G11F_B10F => return Some(Encoding::R11G11B10),
        UNSIGNED_INT_5_9_9_9_REV => return Some(Encoding::Rgb9E5),
        UNSIGNED_BYTE => Scalar::U8,
        UNSIGNED_SHORT => Scalar::U16,
        HALF_FLOAT | HALF_FLOAT_OES => Scalar::Half,
        FLOAT => Scalar::Float,
        _ => return None,
    };
    match (format, scalar) {
        (RED | LUMINANCE, _) => Some(Encoding::rgb(scalar, 1)),
        (RGB, _) => Some(Encoding::rgb(scalar, 3)),
        (RGBA, _) => Some(Encoding::rgb(scalar, 4)),
        (BGR, Scalar::U8) => Some(Encoding::bgr(3)),
        (BGRA, Scalar::U8) => Some(Encoding::bgr(4)),
        _ => None,
    }
}

fn gl_sized(internal: u32) -> Option<Encoding> {
    Some(match internal {
        0x8229 => Encoding::rgb(Scalar::U8, 1),
        0x8051 | 0x8c41 => Encoding::rgb(Scalar::U8, 3),
        0x8058 | 0x8c43 => Encoding::rgb(Scalar::U8, 4),
        0x80e1 | 0x93a1 => Encoding::bgr(4),
        0x8059 => Encoding::Rgb10A2 { is_bgr: false },
        0x8054 => Encoding::rgb(Scalar::U16, 3),
        0x805b => Encoding::rgb(Scalar::U16, 4),
        0x822d => Encoding::rgb(Scalar::Half, 1),
        0x881b => Encoding::rgb(Scalar::Half, 3),
        0x881a => Encoding::rgb(Scalar::Half, 4),
        0x822e => Encoding::rgb(Scalar::Float, 1),
        0x8815 => Encoding::rgb(Scalar::Float, 3),
        0x8814 => Encoding::rgb(Scalar::Float, 4),
        0x8c3a => Encoding::R11G11B10,
        0x8c3d => Encoding::Rgb9E5,
        _ => return None,
    })
}

/// The S3TC, BPTC, ETC and ASTC formats, each linear and sRGB.
fn gl_block(internal: u32) -> Option<BlockFormat> {
    match internal {
        0x83f0 | 0x83f1 | 0x8c4c | 0x8c4d => Some(BlockFormat::Bc1),
        0x83f2 | 0x8c4e => Some(BlockFormat::Bc2),
        0x83f3 | 0x8c4f => Some(BlockFormat::Bc3),
        0x8e8c | 0x8e8d => Some(BlockFormat::Bc7),
        0x8e8e => Some(BlockFormat::Bc6hSigned),
        0x8e8f => Some(BlockFormat::Bc6hUnsigned),
        ETC1 | 0x9274 | 0x9275 => Some(BlockFormat::Etc2),
        0x9276 | 0x9277 => Some(BlockFormat::Etc2Cutout),
        0x9278 | 0x9279 => Some(BlockFormat::Etc2Alpha),
        0x93b0..=0x93bd | 0x93d0..=0x93dd => BlockFormat::astc(internal & 0xf, false),
        _ => None,
    }
}

fn gl_type_of(encoding: Encoding, internal: u32) -> TexelType {
    match internal {
        // The unsized formats, such as GL_RGBA, say nothing, and ETC1 has no sRGB twin.
        0x1903..=0x190a | ETC1 => TexelType::plain(encoding),
        0x8c40..=0x8c4f | 0x8e8d | 0x9275 | 0x9277 | 0x9279 | 0x93d0..=0x93dd => {
            TexelType::marked(encoding, true)
        }
        _ => TexelType::marked(encoding, false),
    }
}
