//! Babylon.js's `.env`: a JSON header, then a PNG or WebP of RGBD for each face of each mip.

use image::ImageFormat;

use super::no_such_mip;
use crate::read::picture::{MAX_HEADER_BYTES, Picture};
use crate::read::rows::{Orientation, Widened};
use crate::read::source::FileBytes;
use crate::read::{Decode, ReadOptions, bitmap, png};
use crate::texels::{SampleFormat, Stack, Texels};
use crate::{Error, Layout, Result};

pub(crate) const MAGIC: &[u8] = &[0x86, 0x16, 0x87, 0x96, 0xf6, 0xd6, 0x96, 0x36];

#[derive(serde::Deserialize)]
struct FaceRange {
    position: u64,
    length: u32,
}

pub(in crate::read) fn open<'a>(
    source: FileBytes<'a>,
    options: &ReadOptions,
) -> Result<Picture<'a>> {
    let options =
        &ReadOptions { decode: Some(Decode::Rgbd), implies_alpha: true, ..options.clone() };
    let (mut buffer, start) = (Vec::new(), MAGIC.len() as u64);
    let head = source.bytes_at(0, source.len().min(MAX_HEADER_BYTES) as usize, &mut buffer)?;
    let json = head[MAGIC.len()..].split(|&byte| byte == 0).next().unwrap_or_default();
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
        let mut face = match bytes.starts_with(b"RIFF") {
            true => bitmap::open(FileBytes::Memory(bytes.into()), ImageFormat::WebP, options)?,
            false => png::open(FileBytes::Memory(bytes.into()), options)?,
        };
        // Babylon turns each image upside down as it loads it.
        faces.extend(face.layers.drain(..).map(|texels| Orientation::FLIP_Y.apply(texels)));
        first.get_or_insert(face);
    }
    let size = faces[0].size().0;
    if faces.iter().any(|face| face.size() != (size, size)) {
        return Err(Error::corrupt("the faces are not squares of one size"));
    }
    // An encoder drops the alpha of a face where it is 1 throughout.
    let with_alpha = |face: Box<dyn Texels + 'a>| match face.format() {
        SampleFormat::FloatAlpha => face,
        _ => Box::new(Widened::new(face, SampleFormat::FloatAlpha)),
    };
    Ok(Picture {
        format: "Babylon.js .env (RGBD)".to_owned(),
        layers: vec![Box::new(Stack(Vec::from_iter(faces.into_iter().map(with_alpha))))],
        layout: Some(Layout::Cube),
        photo_sphere: None,
        packing: Some(Decode::Rgbd),
        ..first.expect("there are six faces")
    })
}
