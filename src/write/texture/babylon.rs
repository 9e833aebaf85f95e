//! Babylon.js's `.env`: a JSON header, then a PNG of RGBD for each face of each mip down to 1×1.

use image::ExtendedColorType;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::Packed;
use crate::engine::babylon::LOD_SCALE;
use crate::memory::room_for;
use crate::read::BABYLON_MAGIC;
use crate::write::Pieces;
use crate::{Result, Setting};

/// `polynomial` is in the order of `SphericalPolynomial.FromArray`.
pub(crate) fn write(mut cube: Packed, polynomial: &[[f32; 3]]) -> Result<Pieces> {
    let faces = cube.take_faces().into_par_iter().enumerate().flat_map(|(mip, faces)| {
        faces.into_par_iter().map(move |strips| {
            let (size, mut png) = (cube.size >> mip, Vec::new());
            room_for(12 * (size * size) as usize, Setting::SkyboxSize)?;
            let written = PngEncoder::new(&mut png).write_image(
                &flipped(strips, size),
                size,
                size,
                ExtendedColorType::Rgba8,
            );
            written.expect("a face has its size, and memory can be written to");
            Ok(png)
        })
    });
    let images: Vec<_> = faces.collect::<Result<_>>()?;
    let places = images.iter().scan(0, |end, image| {
        *end += image.len();
        Some(json!({"length": image.len(), "position": *end - image.len()}))
    });
    let terms = ["x", "y", "z", "xx", "yy", "zz", "yz", "zx", "xy"].into_iter().zip(polynomial);
    let header = json!({
        "version": 2,
        "width": cube.size,
        "imageType": "image/png",
        "irradiance": terms.map(|(term, rgb)| (term.to_owned(), json!(rgb))).collect::<Map<_, _>>(),
        "specular": {"mipmaps": places.collect::<Value>(), "lodGenerationScale": LOD_SCALE},
    });
    Ok([[BABYLON_MAGIC, header.to_string().as_bytes(), b"\0"].concat()]
        .into_iter()
        .chain(images)
        .collect())
}

/// Babylon turns each image upside down as it loads it.
fn flipped(strips: Pieces, size: u32) -> Vec<u8> {
    strips
        .iter()
        .rev()
        .flat_map(|strip| strip.rchunks(4 * size as usize))
        .collect::<Vec<_>>()
        .concat()
}
