//! KTX 2 files, plain, compressed with Zstandard or zlib, or in Basis Universal.

use ktx2::{ColorPrimaries, Format, Header, LevelIndex, SupercompressionScheme, TransferFunction};

use super::compressed::CompressedLevel;
use super::{Counts, Keys, TexelType, Texture, read_words};
use crate::color::{Curve, primaries};
use crate::read::ReadOptions;
use crate::read::alpha::AlphaKind;
use crate::read::picture::{Picture, unsupported};
use crate::read::rows::{BlockFormat, Encoding, Scalar, Swizzle};
use crate::read::source::FileBytes;
use crate::{Error, Result};

pub(crate) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    let (mut header, mut level) = ([0; Header::LENGTH], [0; LevelIndex::LENGTH]);
    source.read_at(0, &mut header)?;
    source
        .read_at((Header::LENGTH + options.mip as usize * LevelIndex::LENGTH) as u64, &mut level)?;
    let header = Header::from_bytes(&header)
        .map_err(|error| Error::damaged("the KTX2 header is damaged", error))?;
    let level = LevelIndex::from_bytes(&level);

    let Some(format) = header.format else {
        #[cfg(feature = "basis")]
        return super::basis::open(source, &header, &level, options);
        #[cfg(not(feature = "basis"))]
        return Err(crate::read::picture::left_out("Basis Universal", "basis"));
    };
    let texture = texture(&source, &header, vulkan_encoding(format)?, options)?;
    source.require(level.byte_offset, level.byte_length)?;
    let (image, row) =
        (texture.encoding.image_bytes(texture.size), texture.encoding.row_bytes(texture.size.0));
    let (len, is_zlib) = match header.supercompression_scheme {
        None => (level.byte_length, false),
        Some(SupercompressionScheme::Zstandard) => (level.uncompressed_byte_length, false),
        Some(SupercompressionScheme::ZLIB) => (level.uncompressed_byte_length, true),
        Some(other) => return Err(unsupported(format_args!("KTX2 compressed with {other:?}"))),
    };
    if len != image * texture.images() {
        let (width, height) = texture.size;
        return Err(Error::corrupt(format!("{len} bytes do not match images of {width}×{height}")));
    }
    if header.supercompression_scheme.is_none() {
        return texture.stored(source, level.byte_offset, image, row);
    }
    let compressed =
        CompressedLevel::new(source, level.byte_offset, level.byte_length, len, is_zlib)?;
    // An array is one stream, which would otherwise be decoded again for each layer.
    if texture.layers > 1 {
        return texture.stored(FileBytes::Memory(compressed.decode()?.into()), 0, image, row);
    }
    let texels = compressed.into_texels(texture.size, texture.faces, texture.unpacker());
    Ok(texture.picture(vec![Box::new(texels)]))
}

/// What the headers say of a texture whose texels come in this encoding.
pub(super) fn texture(
    source: &FileBytes,
    header: &Header,
    encoding: Encoding,
    options: &ReadOptions,
) -> Result<Texture> {
    let counts = Counts {
        width: header.pixel_width,
        height: header.pixel_height,
        depth: header.pixel_depth,
        layers: header.layer_count,
        faces: header.face_count,
        mips: header.level_count,
    };
    let keys = (header.index.kvd_byte_offset.into(), header.index.kvd_byte_length);
    let keys = Keys::read(source, keys.0, keys.1, false)?;
    let texel = described(source, header, encoding)?;
    Ok(Texture {
        orientation: keys.orientation(),
        swizzle: keys.value(b"KTXswizzle\0").map(swizzle).transpose()?.flatten(),
        ..Texture::new("KTX2", counts, texel, options)?
    })
}

fn vulkan_encoding(format: Format) -> Result<Encoding> {
    Ok(match format {
        Format::R8_UNORM | Format::R8_SRGB => Encoding::rgb(Scalar::U8, 1),
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Encoding::rgb(Scalar::U8, 3),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => Encoding::rgb(Scalar::U8, 4),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Encoding::bgr(4),
        Format::R16G16B16_UNORM => Encoding::rgb(Scalar::U16, 3),
        Format::R16G16B16A16_UNORM => Encoding::rgb(Scalar::U16, 4),
        Format::R16_SFLOAT => Encoding::rgb(Scalar::Half, 1),
        Format::R16G16B16_SFLOAT => Encoding::rgb(Scalar::Half, 3),
        Format::R16G16B16A16_SFLOAT => Encoding::rgb(Scalar::Half, 4),
        Format::R32_SFLOAT => Encoding::rgb(Scalar::Float, 1),
        Format::R32G32B32_SFLOAT => Encoding::rgb(Scalar::Float, 3),
        Format::R32G32B32A32_SFLOAT => Encoding::rgb(Scalar::Float, 4),
        Format::B10G11R11_UFLOAT_PACK32 => Encoding::R11G11B10,
        Format::E5B9G9R9_UFLOAT_PACK32 => Encoding::Rgb9E5,
        Format::BC1_RGB_UNORM_BLOCK
        | Format::BC1_RGB_SRGB_BLOCK
        | Format::BC1_RGBA_UNORM_BLOCK
        | Format::BC1_RGBA_SRGB_BLOCK => Encoding::Blocks(BlockFormat::Bc1),
        Format::BC2_UNORM_BLOCK | Format::BC2_SRGB_BLOCK => Encoding::Blocks(BlockFormat::Bc2),
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => Encoding::Blocks(BlockFormat::Bc3),
        Format::BC6H_UFLOAT_BLOCK => Encoding::Blocks(BlockFormat::Bc6hUnsigned),
        Format::BC6H_SFLOAT_BLOCK => Encoding::Blocks(BlockFormat::Bc6hSigned),
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => Encoding::Blocks(BlockFormat::Bc7),
        Format::A2B10G10R10_UNORM_PACK32 => Encoding::Rgb10A2 { is_bgr: false },
        Format::A2R10G10B10_UNORM_PACK32 => Encoding::Rgb10A2 { is_bgr: true },
        _ => Encoding::Blocks(
            mobile_block(format.value())
                .ok_or_else(|| unsupported(format_args!("the KTX2 format {format:?}")))?,
        ),
    })
}

/// Each format of 8 bits is followed by its sRGB twin.
fn mobile_block(number: u32) -> Option<BlockFormat> {
    const ASTC: u32 = 157;
    const HDR_ASTC: u32 = 1_000_066_000;
    match number {
        147 | 148 => Some(BlockFormat::Etc2),
        149 | 150 => Some(BlockFormat::Etc2Cutout),
        151 | 152 => Some(BlockFormat::Etc2Alpha),
        HDR_ASTC.. => BlockFormat::astc(number - HDR_ASTC, true),
        ASTC.. => BlockFormat::astc((number - ASTC) / 2, false),
        _ => None,
    }
}

/// `None` where it changes nothing.
fn swizzle(value: &[u8]) -> Result<Option<Swizzle>> {
    let source = |letter: &u8| b"rgba01".iter().position(|known| known == letter);
    match value.first_chunk::<4>().map(|letters| letters.each_ref().map(source)) {
        Some([Some(0), Some(1), Some(2), Some(3)]) => Ok(None),
        Some([Some(r), Some(g), Some(b), Some(a)]) => Ok(Some([r, g, b, a])),
        _ => Err(Error::corrupt("the KTXswizzle key is not four of the letters rgba01")),
    }
}

/// Reads the data format descriptor's first block.
fn described(source: &FileBytes, header: &Header, encoding: Encoding) -> Result<TexelType> {
    let mut model = 0;
    if header.index.dfd_byte_length >= 16 {
        [model] = read_words(source, u64::from(header.index.dfd_byte_offset) + 12, false)?;
    }
    let [_, gamut, transfer, flags] = model.to_le_bytes();
    let is_srgb = format!("{:?}", header.format).contains("SRGB");
    let mut texel = TexelType::marked(encoding, is_srgb);
    if flags & 1 == 1 {
        texel.alpha = AlphaKind::Premultiplied;
    }
    let stated = &mut texel.stated;
    match ColorPrimaries::new(gamut) {
        None | Some(ColorPrimaries::BT709) => {}
        Some(ColorPrimaries::BT601EBU) => stated.primaries = Some(primaries::BT601_625),
        Some(ColorPrimaries::BT601SMPTE) => stated.primaries = Some(primaries::BT601_525),
        Some(ColorPrimaries::BT2020) => stated.primaries = Some(primaries::REC2020),
        Some(ColorPrimaries::CIEXYZ) => stated.primaries = Some(primaries::XYZ),
        Some(ColorPrimaries::ACES) => stated.primaries = Some(primaries::AP0),
        Some(ColorPrimaries::ACESCC) => stated.primaries = Some(primaries::AP1),
        Some(ColorPrimaries::DISPLAYP3) => stated.primaries = Some(primaries::P3),
        Some(ColorPrimaries::AdobeRGB) => stated.primaries = Some(primaries::ADOBE_RGB),
        Some(other) => stated.not_understood = Some(format!("the gamut {other:?}")),
    }
    let Some(transfer) = TransferFunction::new(transfer).filter(|_| !is_srgb) else {
        return Ok(texel);
    };
    texel.is_unmarked = false;
    // Writers that give everything "sRGB" give it to linear floats too.
    stated.holds_for_floats = transfer != TransferFunction::SRGB;
    stated.curve = match transfer {
        TransferFunction::Linear => Some(Curve::Linear),
        TransferFunction::SRGB => Some(Curve::SRGB),
        TransferFunction::ITU => Some(Curve::REC709),
        TransferFunction::BT1886 => Some(Curve::gamma(2.4)),
        TransferFunction::HLGOETF | TransferFunction::HLGEOTF => Some(Curve::Hlg),
        TransferFunction::PQEOTF | TransferFunction::PQOETF => Some(Curve::Pq),
        TransferFunction::AdobeRGB => Some(Curve::ADOBE_RGB),
        other => {
            stated.not_understood = Some(format!("the curve {other:?}"));
            None
        }
    };
    Ok(texel)
}
