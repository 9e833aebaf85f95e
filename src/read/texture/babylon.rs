//! Babylon.js's `.env`: a JSON header, then a PNG of RGBD for each face of each mip.

use super::no_such_mip;
use crate::read::picture::{Layers, MAX_HEADER_BYTES, Picture};
use crate::read::rows::Orientation;
use crate::read::source::FileBytes;
use crate::read::{Decode, ReadOptions, png};
use crate::texels::Stack;
use crate::{Error, Layout, Result};

pub(crate) const MAGIC: &[u8] = &[0x86, 0x16, 0x87, 0x96, 0xf6, 0xd6, 0x96, 0x36];

#[derive(serde::Deserialize)]
struct FaceRange {
    position: u64,
    length: u32,
}

/// The options have to [decode](Decode::Rgbd) RGBD.
pub(in crate::read) fn open<'a>(
    source: FileBytes<'a>,
    options: &ReadOptions,
) -> Result<Picture<'a>> {
    debug_assert_eq!(options.decode, Some(Decode::Rgbd));
    let (mut buffer, start) = (Vec::new(), MAGIC.len() as u64);
    let head = source.bytes_at(0, source.len().min(MAX_HEADER_BYTES) as usize, &mut buffer)?;
    let rest = head.strip_prefix(MAGIC).ok_or_else(|| Error::corrupt("this is no .env file"))?;
    let json = rest.split(|&byte| byte == 0).next().unwrap_or_default();
    let places = serde_json::from_slice::<serde_json::Value>(json).and_then(|mut header| {
        serde_json::from_value(
            header.pointer_mut("/specular/mipmaps").map(|places| places.take()).unwrap_or_default(),
        )
    });
    let places: Vec<FaceRange> =
        places.map_err(|error| Error::damaged("the header is damaged", error))?;
    let places =
        places.chunks_exact(6).nth(options.mip as usize).ok_or_else(|| no_such_mip(options.mip))?;

    let (images, mut faces, mut first) = (start + json.len() as u64 + 1, Vec::new(), None);
    for &FaceRange { position, length } in places {
        let offset = images.saturating_add(position);
        source.require(offset, length.into())?;
        let bytes = source.bytes_at(offset, length as usize, &mut Vec::new())?.to_vec();
        let mut face = png::open(FileBytes::Memory(bytes.into()), options)?;
        // Babylon turns each image upside down as it loads it.
        faces.extend(face.layers.drain(..).map(|texels| Orientation::FLIP_Y.apply(texels)));
        first.get_or_insert(face);
    }
    let (size, format) = (faces[0].size().0, faces[0].format());
    if faces.iter().any(|face| face.size() != (size, size) || face.format() != format) {
        return Err(Error::corrupt("the faces are not alike"));
    }
    let layers: Layers<'a> = vec![Box::new(Stack(faces))];
    Ok(Picture { layers, layout: Some(Layout::Cube), ..first.expect("there are six faces") })
}
