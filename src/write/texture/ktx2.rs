//! KTX 2, with each mip compressed by Zstandard.

use ktx2::{Format, Header, Index, LevelIndex, SupercompressionScheme, dfd};

use super::{Packed, ktx1, zstd};
use crate::kernels::pack::Packing;
use crate::write::Pieces;

/// The texture's strips are Zstandard blocks.
pub(crate) fn write(mut texture: Packed, comment: &str) -> Pieces {
    let mips = std::mem::take(&mut texture.mips).into_iter().enumerate();
    let bytes_of = |mip| texture.face_bytes(mip) * texture.face_count as usize;
    let mips = Vec::from_iter(mips.map(|(mip, strips)| (strips, bytes_of(mip))));
    container(texture.packing, [texture.size, texture.size, 0], texture.face_count, mips, comment)
}

/// A 3D texture of one mip.
pub(crate) fn write_volume(
    packing: Packing,
    size: [u32; 3],
    texels: &[u8],
    comment: &str,
) -> Pieces {
    let blocks = zstd::blocks(texels, packing.bytes(1, 1));
    container(packing, size, 1, vec![(vec![blocks], texels.len())], comment)
}

/// Each mip is its blocks, and the bytes that they stand for.
fn container(
    packing: Packing,
    [pixel_width, pixel_height, pixel_depth]: [u32; 3],
    faces: u32,
    mips: Vec<(Pieces, usize)>,
    comment: &str,
) -> Pieces {
    let format = match packing {
        Packing::Rgba16F => Format::R16G16B16A16_SFLOAT,
        Packing::Rgb9E5 => Format::E5B9G9R9_UFLOAT_PACK32,
        Packing::R11G11B10 => Format::B10G11R11_UFLOAT_PACK32,
        Packing::Bc6h => Format::BC6H_UFLOAT_BLOCK,
        Packing::Astc => Format::ASTC_4x4_SFLOAT_BLOCK,
        Packing::Float => Format::R32G32B32A32_SFLOAT,
        other => unreachable!("KTX 2 holds no {other:?}"),
    };
    let (basic, type_size) = dfd::Basic::from_format(format).expect("these formats are known");
    let block = dfd::Block::Basic(basic).to_vec();
    let descriptor = [&(4 + block.len() as u32).to_le_bytes(), block.as_slice()].concat();
    // Khronos's validator warns of any key of our own.
    let writer = if comment.is_empty() { "shbake" } else { comment };
    let keys = ktx1::key_and_value("KTXwriter", format!("{writer}\0").as_bytes());
    // One frame for each mip, as some loaders read no further.
    let frame = |(strips, unpacked): (Pieces, usize)| {
        let start = [zstd::frame_start(unpacked as u64)].into_iter();
        (Vec::from_iter(start.chain(strips).chain([zstd::FRAME_END.into()])), unpacked)
    };
    let mips = Vec::from_iter(mips.into_iter().map(frame));
    let length = |frame: &Pieces| frame.iter().map(Vec::len).sum::<usize>();

    let descriptor_start = Header::LENGTH + mips.len() * LevelIndex::LENGTH;
    let keys_start = descriptor_start + descriptor.len();
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width,
        pixel_height,
        pixel_depth,
        layer_count: if faces > 6 { faces / 6 } else { 0 },
        face_count: faces.min(6),
        level_count: mips.len() as u32,
        supercompression_scheme: Some(SupercompressionScheme::Zstandard),
        index: Index {
            dfd_byte_offset: descriptor_start as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: keys_start as u32,
            kvd_byte_length: keys.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let mut file = header.as_bytes().to_vec();
    // The index starts with the largest mip, and the data with the smallest.
    let mut end = keys_start + keys.len() + mips.iter().map(|(mip, _)| length(mip)).sum::<usize>();
    for (mip, unpacked) in &mips {
        end -= length(mip);
        let [byte_offset, byte_length, uncompressed_byte_length] =
            [end, length(mip), *unpacked].map(|n| n as u64);
        file.extend(LevelIndex { byte_offset, byte_length, uncompressed_byte_length }.as_bytes());
    }
    file.extend([descriptor, keys].concat());
    [file].into_iter().chain(mips.into_iter().rev().flat_map(|(frame, _)| frame)).collect()
}
