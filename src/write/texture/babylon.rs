//! Babylon.js's `.env`: a JSON header, then a PNG of RGBD for each face of each mip down to 1×1.

use image::ExtendedColorType;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use rayon::prelude::*;
use serde_json::{Map, json};

use super::Packed;
use crate::engine::babylon::LOD_SCALE;
use crate::memory::room_for;
use crate::read::BABYLON_MAGIC;
use crate::write::Pieces;
use crate::{Result, Setting};

/// `polynomial` is in the order of `SphericalPolynomial.FromArray`. A cube of E/π takes its place in the
/// engine, and does not ring.
pub(crate) fn write(
    cube: Packed,
    diffuse: Option<Packed>,
    polynomial: &[[f32; 3]],
) -> Result<Pieces> {
    let (size, diffuse_size) = (cube.size, diffuse.as_ref().map(|diffuse| diffuse.size));
    // The mips come last, so that a reader of those notices a file that is cut short.
    let mut pngs = diffuse.map(images).transpose()?.unwrap_or_default();
    let of_diffuse = pngs.len();
    pngs.extend(images(cube)?);
    let places = Vec::from_iter(pngs.iter().scan(0, |end, image| {
        *end += image.len();
        Some(json!({"length": image.len(), "position": *end - image.len()}))
    }));
    let terms = ["x", "y", "z", "xx", "yy", "zz", "yz", "zx", "xy"].into_iter().zip(polynomial);
    let mut irradiance: Map<_, _> =
        terms.map(|(term, rgb)| (term.to_owned(), json!(rgb))).collect();
    if let Some(size) = diffuse_size {
        irradiance.insert(
            "irradianceTexture".into(),
            json!({"size": size, "faces": places[..of_diffuse]}),
        );
    }
    let header = json!({
        "version": 2,
        "width": size,
        "imageType": "image/png",
        "irradiance": irradiance,
        "specular": {"mipmaps": places[of_diffuse..], "lodGenerationScale": LOD_SCALE},
    });
    let start = [BABYLON_MAGIC, header.to_string().as_bytes(), b"\0"].concat();
    Ok([start].into_iter().chain(pngs).collect())
}

/// The PNG of each face of each mip. glTF's are the same.
pub(crate) fn images(mut cube: Packed) -> Result<Vec<Vec<u8>>> {
    let faces = cube.take_faces().into_par_iter().enumerate().flat_map(|(mip, faces)| {
        faces.into_par_iter().map(move |strips| {
            let size = cube.size >> mip;
            room_for(12 * (size * size) as usize, Setting::SkyboxSize)?;
            Ok(square_png(&flipped(strips, size), size))
        })
    });
    faces.collect()
}

pub(super) fn square_png(rgba: &[u8], size: u32) -> Vec<u8> {
    let mut png = Vec::new();
    let written = PngEncoder::new(&mut png).write_image(rgba, size, size, ExtendedColorType::Rgba8);
    written.expect("the image has its size, and memory can be written to");
    png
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
