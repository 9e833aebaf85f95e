//! Babylon.js's `.env`: a JSON header, then a PNG of RGBD for each face of each mip down to 1×1.

use image::ExtendedColorType;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::Packed;
use crate::engine::babylon::LOD_SCALE;
use crate::read::BABYLON_MAGIC;

/// `polynomial` is in the order of `SphericalPolynomial.FromArray`.
pub(crate) fn write(cube: &Packed, polynomial: &[[f32; 3]]) -> Vec<u8> {
    let faces = (0..cube.mips.len()).into_par_iter().flat_map(|mip| {
        (0..cube.face_count).into_par_iter().map(move |face| {
            let (size, mut png) = (cube.size >> mip, Vec::new());
            let written = PngEncoder::new(&mut png).write_image(
                &flipped(cube.face(mip, face), size),
                size,
                size,
                ExtendedColorType::Rgba8,
            );
            written.map(|()| png).expect("a face has its size, and memory can be written to")
        })
    });
    let images: Vec<_> = faces.collect();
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
    [BABYLON_MAGIC, header.to_string().as_bytes(), b"\0", &images.concat()].concat()
}

/// Babylon turns each image upside down as it loads it.
fn flipped(face: &[u8], size: u32) -> Vec<u8> {
    face.rchunks(4 * size as usize).collect::<Vec<_>>().concat()
}
