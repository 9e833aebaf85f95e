//! Basis Universal in KTX2, through the `basisu` crate.

use std::sync::Arc;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use ktx2::{Header, LevelIndex, SupercompressionScheme};

use crate::read::ReadOptions;
use crate::read::picture::{MAX_ZSTANDARD_RATIO, Picture, checked_size};
use crate::read::rows::{Encoding, Scalar, Whole, zeroed};
use crate::read::source::FileBytes;
use crate::texels::{Stack, Texels};
use crate::{Error, ErrorKind, Result};

pub(super) fn open<'a>(
    source: FileBytes<'a>,
    header: &Header,
    level: &LevelIndex,
    options: &ReadOptions,
) -> Result<Picture<'a>> {
    checked_size(header.pixel_width.into(), header.pixel_height.into())?;
    if header.supercompression_scheme == Some(SupercompressionScheme::ZLIB) {
        let message = "Basis Universal in zlib cannot be read; convert it with `ktx deflate --zstd 5 map.ktx2 new.ktx2`";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    source.require(level.byte_offset, level.byte_length)?;
    // The crate takes this much on the file's word, and cannot fail gently if it is not free.
    source.require(0, level.uncompressed_byte_length / MAX_ZSTANDARD_RATIO)?;
    zeroed::<u8>(level.uncompressed_byte_length as usize)?;

    let file = Arc::new(source.whole()?);
    let is_hdr = Transcoder::new(&file).map_err(damaged)?.supports(TargetFormat::RgbaHalf);
    let (target, scalar) = if is_hdr {
        (TargetFormat::RgbaHalf, Scalar::Half)
    } else {
        (TargetFormat::Rgba32, Scalar::U8)
    };
    let mut texture = super::ktx2::texture(&source, header, Encoding::rgb(scalar, 4), options)?;
    texture.container = "KTX2 of Basis Universal";

    let (mip, stored_faces, unpacker) = (options.mip, header.face_count.max(1), texture.unpacker());
    let image = |index: u32| {
        let (file, layer, face) = (file.clone(), index / stored_faces, index % stored_faces);
        let decode = move |rows: &mut [u8]| {
            zeroed::<u8>(rows.len())?;
            let transcoder = Transcoder::new(&file).map_err(damaged)?;
            let texels = transcoder.transcode_image(mip, layer, face, target, DecodeFlags::NONE);
            let texels = texels.map_err(damaged)?;
            rows.copy_from_slice(texels.get(..rows.len()).ok_or_else(Error::truncated)?);
            Ok(())
        };
        Box::new(Whole { size: texture.size, unpacker: unpacker.clone(), decode })
            as Box<dyn Texels>
    };
    let layer = |layer: u32| {
        let images = layer * texture.faces..(layer + 1) * texture.faces;
        Box::new(Stack(Vec::from_iter(images.map(image)))) as Box<dyn Texels>
    };
    let layers = (0..texture.layers).map(|number| layer(number) as _).collect();
    Ok(texture.picture(layers))
}

fn damaged(_: basisu::Error) -> Error {
    Error::corrupt("the Basis Universal data is damaged")
}
