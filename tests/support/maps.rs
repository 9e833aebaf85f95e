//! Seeded test maps.

use shbake::{Environment, Layout, Pixels, ReadOptions};

pub fn in_memory<'a>(layout: Layout, pixels: Pixels<'a>) -> Environment<'a> {
    let mut options = ReadOptions::default();
    options.layout = Some(layout);
    Environment::from_pixels(pixels, &options).unwrap()
}

pub fn floats(layout: Layout, width: u32, texels: &[[f32; 3]]) -> Environment<'_> {
    in_memory(layout, Pixels::rgb_f32(width, texels.len() as u32 / width, texels.as_flattened()))
}

/// Noise over several stops, with a few texels a thousand times brighter.
pub fn noise(count: u32, seed: u64) -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut texel = || {
        let scale = if random.u32(..200) == 0 { 1000.0 } else { 1.0 };
        [(); 3].map(|()| scale * random.f32().powi(3))
    };
    (0..count).map(|_| texel()).collect()
}

/// A Radiance file of noise, with flat scan lines.
pub fn radiance(width: u32, height: u32, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut file =
        format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n").into_bytes();
    for _ in 0..width * height {
        file.extend([random.u8(128..), random.u8(..), random.u8(..), random.u8(126..131)]);
    }
    file
}
