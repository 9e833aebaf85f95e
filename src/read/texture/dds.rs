//! DirectDraw Surface files, with the legacy header or the DX10 one.

use ddsfile::{D3D10ResourceDimension, DxgiFormat, Header10, MiscFlag};

use super::{Counts, TexelType, Texture, mip_size, read_words};
use crate::read::ReadOptions;
use crate::read::alpha::AlphaKind;
use crate::read::picture::{Picture, unsupported};
use crate::read::rows::{BlockFormat, Encoding, Scalar};
use crate::read::source::FileBytes;
use crate::{Error, Result};

const HEADER_BYTES: u64 = 128;
const DX10_HEADER_BYTES: u64 = 20;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB_OR_GREY: u32 = 0x40 | 0x2_0000;
const IS_CUBE: u32 = 0x200;
const CUBE_FACES: u32 = 0xfc00;
const ALPHA_IS_PREMULTIPLIED: u32 = 2;
const ALPHA_IS_OPAQUE: u32 = 3;
const IS_VOLUME: u32 = 0x20_0000;

pub(crate) fn open<'a>(source: FileBytes<'a>, options: &ReadOptions) -> Result<Picture<'a>> {
    // Writers often leave out the flags for valid fields, so the counts are taken as they stand.
    let [header_len, _, height, width, _, depth, mips] = read_words(&source, 4, false)?;
    let [flags, four_cc, bits, red, green, blue, alpha, _, caps] = read_words(&source, 80, false)?;
    if header_len != 124 || mips > 32 {
        return Err(Error::corrupt("the DDS header is damaged"));
    }
    let mut counts = Counts {
        width,
        height,
        depth: if caps & IS_VOLUME == 0 { 1 } else { depth },
        layers: 1,
        mips,
        faces: if caps & IS_CUBE == 0 { 1 } else { (caps & CUBE_FACES).count_ones() },
    };
    let four_cc = (flags & HAS_FOUR_CC != 0).then_some(four_cc.to_le_bytes());
    let mut start = HEADER_BYTES;
    let format = if four_cc == Some(*b"DX10") {
        let mut bytes = [0; DX10_HEADER_BYTES as usize];
        // The last word is about alpha, and old writers leave junk in it that the crate refuses.
        source.read_at(start, &mut bytes[..16])?;
        start += DX10_HEADER_BYTES;
        let header = Header10::read(&bytes[..])
            .map_err(|error| Error::damaged("the DDS header is damaged", error))?;
        counts.layers = header.array_size;
        if header.misc_flag.contains(MiscFlag::TEXTURECUBE) {
            counts.faces = 6;
        }
        if header.resource_dimension == D3D10ResourceDimension::Texture3D {
            counts.depth = depth;
        }
        let mut texel = dxgi_format(header.dxgi_format)?;
        match read_words(&source, start - 4, false)? {
            [ALPHA_IS_PREMULTIPLIED] => texel.alpha = AlphaKind::Premultiplied,
            [ALPHA_IS_OPAQUE] => texel.alpha = AlphaKind::Spare,
            _ => {}
        }
        texel
    } else if let Some(four_cc) = four_cc {
        match four_cc_encoding(four_cc)? {
            // Only 8-bit formats were ever read as sRGB.
            deep if deep.largest_code() > 255 => TexelType::marked(deep, false),
            encoding => TexelType::plain(encoding),
        }
    } else {
        let alpha = if alpha == 0 { AlphaKind::Spare } else { AlphaKind::Straight };
        TexelType { alpha, ..TexelType::plain(masked_encoding(flags, bits, [red, green, blue])?) }
    };

    let mut texture = Texture::new("DDS", counts, format, options)?;
    // Each face is followed by its own mips.
    let bytes_before = |end: u32| -> u64 {
        (0..end).map(|mip| texture.encoding.image_bytes(mip_size((width, height), mip))).sum()
    };
    let (skipped, image_stride) = (bytes_before(options.mip), bytes_before(mips.max(1)));
    // Some writers count an array's faces where they should count its cubes.
    if texture.faces == 6
        && texture.layers.is_multiple_of(6)
        && source.len() == start + u64::from(texture.layers) * image_stride
    {
        texture.layers /= 6;
    }
    let row_stride = texture.encoding.row_bytes(texture.size.0);
    texture.stored(source, start + skipped, image_stride, row_stride)
}

/// A typeless format counts as its family's floats, or else as its plain codes.
fn dxgi_format(format: DxgiFormat) -> Result<TexelType> {
    use DxgiFormat::*;
    let encoding = match format {
        R32G32B32A32_Float | R32G32B32A32_Typeless => Encoding::rgb(Scalar::Float, 4),
        R32G32B32_Float | R32G32B32_Typeless => Encoding::rgb(Scalar::Float, 3),
        R32_Float | R32_Typeless => Encoding::rgb(Scalar::Float, 1),
        R16G16B16A16_Float | R16G16B16A16_Typeless => Encoding::rgb(Scalar::Half, 4),
        R16_Float | R16_Typeless => Encoding::rgb(Scalar::Half, 1),
        R16G16B16A16_UNorm => Encoding::rgb(Scalar::U16, 4),
        R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB | R8G8B8A8_Typeless => Encoding::rgb(Scalar::U8, 4),
        B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB | B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB
        | B8G8R8A8_Typeless | B8G8R8X8_Typeless => Encoding::bgr(4),
        R10G10B10A2_UNorm | R10G10B10A2_Typeless => Encoding::Rgb10A2 { is_bgr: false },
        R11G11B10_Float => Encoding::R11G11B10,
        R9G9B9E5_SharedExp => Encoding::Rgb9E5,
        BC1_UNorm | BC1_UNorm_sRGB | BC1_Typeless => Encoding::Blocks(BlockFormat::Bc1),
        BC2_UNorm | BC2_UNorm_sRGB | BC2_Typeless => Encoding::Blocks(BlockFormat::Bc2),
        BC3_UNorm | BC3_UNorm_sRGB | BC3_Typeless => Encoding::Blocks(BlockFormat::Bc3),
        BC6H_UF16 | BC6H_Typeless => Encoding::Blocks(BlockFormat::Bc6hUnsigned),
        BC6H_SF16 => Encoding::Blocks(BlockFormat::Bc6hSigned),
        BC7_UNorm | BC7_UNorm_sRGB | BC7_Typeless => Encoding::Blocks(BlockFormat::Bc7),
        _ => return Err(unsupported(format_args!("the DDS format {format:?}"))),
    };
    let name = format!("{format:?}");
    let alpha = if name.contains("X8") { AlphaKind::Spare } else { AlphaKind::Straight };
    Ok(TexelType { alpha, ..TexelType::marked(encoding, name.ends_with("sRGB")) })
}

/// The code is four letters, or the number of a Direct3D 9 format.
fn four_cc_encoding(code: [u8; 4]) -> Result<Encoding> {
    Ok(match &code {
        b"DXT1" => Encoding::Blocks(BlockFormat::Bc1),
        b"DXT3" => Encoding::Blocks(BlockFormat::Bc2),
        b"DXT5" => Encoding::Blocks(BlockFormat::Bc3),
        [36, 0, 0, 0] => Encoding::rgb(Scalar::U16, 4),
        [111, 0, 0, 0] => Encoding::rgb(Scalar::Half, 1),
        [113, 0, 0, 0] => Encoding::rgb(Scalar::Half, 4),
        [114, 0, 0, 0] => Encoding::rgb(Scalar::Float, 1),
        [116, 0, 0, 0] => Encoding::rgb(Scalar::Float, 4),
        [number, 0, 0, 0] => return Err(unsupported(format_args!("the DDS format {number}"))),
        _ => return Err(unsupported(format_args!("the DDS format {}", code.escape_ascii()))),
    })
}

fn masked_encoding(flags: u32, bits: u32, masks: [u32; 3]) -> Result<Encoding> {
    let count = bits as usize / 8;
    match (flags & IS_RGB_OR_GREY != 0, bits, masks) {
        (true, 24 | 32, [0xff, 0xff00, 0xff_0000]) | (true, 8, [0xff, ..]) => {
            Ok(Encoding::rgb(Scalar::U8, count))
        }
        (true, 24 | 32, [0xff_0000, 0xff00, 0xff]) => Ok(Encoding::bgr(count)),
        _ => Err(unsupported(format_args!("the DDS format of {bits} bits with masks {masks:x?}"))),
    }
}
