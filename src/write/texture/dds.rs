//! DDS with the DX10 header.

use ddsfile::{
    AlphaMode, Caps2, D3D10ResourceDimension, DxgiFormat, Header, Header10, PixelFormatFlags,
};

use super::Packed;
use crate::kernels::pack::Packing;
use crate::write::Pieces;

/// The header has eleven spare words here, which tools sign their files in.
const RESERVED: std::ops::Range<usize> = 32..76;

/// Of a comment there is room for a short first line.
pub(crate) fn write(mut texture: Packed, comment: &str) -> Pieces {
    let format = match texture.packing {
        Packing::Rgba16F => DxgiFormat::R16G16B16A16_Float,
        Packing::Rgb9E5 => DxgiFormat::R9G9B9E5_SharedExp,
        Packing::R11G11B10 => DxgiFormat::R11G11B10_Float,
        Packing::Bc6h => DxgiFormat::BC6H_UF16,
        Packing::Float => DxgiFormat::R32G32B32A32_Float,
        other => unreachable!("DDS holds no {other:?}"),
    };
    let (is_cubemap, cubes) = (texture.face_count >= 6, texture.face_count.div_ceil(6));
    let (size, mips) = (texture.size, Some(texture.mips.len() as u32));
    let faces = is_cubemap.then_some(Caps2::CUBEMAP | Caps2::CUBEMAP_ALLFACES);
    let first =
        Header::new_dxgi(size, size, None, format, mips, is_cubemap.then_some(6 * cubes), faces);
    let second = Header10::new(
        format,
        is_cubemap,
        D3D10ResourceDimension::Texture2D,
        cubes,
        AlphaMode::Unknown,
    );
    let mut header = b"DDS ".to_vec();
    let written = first.and_then(|mut first| {
        // The crate sets `DDPF_RGB` too, which has some readers look for channels in masks of 0.
        (first.spf.flags, first.spf.rgb_bit_count) = (PixelFormatFlags::FOURCC, None);
        first.write(&mut header).and_then(|()| second.write(&mut header))
    });
    written.expect("the size and the formats are valid");
    let signature = comment.lines().next().unwrap_or_default().bytes();
    header[RESERVED].iter_mut().zip(signature).for_each(|(place, byte)| *place = byte);
    let (mut file, mut mips) = (vec![header], texture.take_faces());
    for face in 0..texture.face_count as usize {
        mips.iter_mut().for_each(|faces| file.append(&mut faces[face]));
    }
    file
}
