//! DDS with the DX10 header.

use ddsfile::{AlphaMode, Caps2, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};

use super::{Packed, Packing};

pub(crate) fn write(texture: &Packed) -> Vec<u8> {
    let format = match texture.packing {
        Packing::Rgba16F => DxgiFormat::R16G16B16A16_Float,
        Packing::Rgb9E5 => DxgiFormat::R9G9B9E5_SharedExp,
        Packing::R11G11B10 => DxgiFormat::R11G11B10_Float,
        Packing::Bc6h => DxgiFormat::BC6H_UF16,
        Packing::Rgbd => unreachable!("only Babylon's container holds RGBD"),
    };
    let is_cubemap = texture.face_count == 6;
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        height: texture.size,
        width: texture.size,
        depth: None,
        format,
        mipmap_levels: Some(texture.mips.len() as u32),
        array_layers: is_cubemap.then_some(6),
        caps2: is_cubemap.then_some(Caps2::CUBEMAP | Caps2::CUBEMAP_ALLFACES),
        is_cubemap,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: AlphaMode::Unknown,
    })
    .expect("the size and the formats are valid");
    let (mut file, length) = (Vec::new(), std::mem::take(&mut dds.data).len());
    dds.write(&mut file).expect("memory can be written to");
    file.reserve_exact(length);
    for face in 0..texture.face_count {
        (0..texture.mips.len()).for_each(|mip| file.extend_from_slice(texture.face(mip, face)));
    }
    file
}
