//! Texture formats, each against its own decoder, and texels that are no light.

use bytemuck::Pod;
use half::f16;
use shbake::gpu::probes::{ProbeRows, Source};
use shbake::gpu::wgpu::{Features, Limits, TextureDescriptor, TextureFormat};

use super::maps::{Map, assert_within};
use super::rig::{Rig, describe, on_both_paths};
use crate::support::{Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![float_formats, integer_formats, bc6h, bad_texels_are_cleaned]
}

const SIZE: u32 = 8;
const TEXELS: usize = (6 * SIZE * SIZE) as usize;

fn project(rig: &Rig, format: TextureFormat, stored: &[impl Pod]) -> ProbeRows {
    let texture = rig.texture(&TextureDescriptor { format, ..describe([SIZE, SIZE, 6]) }, stored);
    rig.project(&Source::cubes(&texture), 1)[0]
}

fn cube_of(colours: impl Iterator<Item = [f32; 3]>) -> Map {
    Map { texels: colours.map(|[r, g, b]| [r, g, b, 1.0]).collect(), ..Map::cube(SIZE, 0) }
}

fn random<T>(item: impl Fn(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..TEXELS).map(|_| item(&mut rng)).collect()
}

fn check<T: Pod>(rig: &Rig, format: TextureFormat, stored: &[T], decode: impl Fn(T) -> [f32; 3]) {
    let expected = cube_of(stored.iter().copied().map(decode));
    expected.assert_gives(&project(rig, format, stored), &format!("{format:?}"));
}

fn float_formats() -> Outcome {
    use TextureFormat::*;
    let rig = &Rig::plain()?;
    let half = |rng: &mut fastrand::Rng| f16::from_bits(rng.u16(..0x7c00));
    let halves = random(|rng| [(); 4].map(|()| half(rng)));
    check(rig, Rgba16Float, &halves, |[r, g, b, _]| [r, g, b].map(f32::from));
    check(rig, Rg16Float, &random(|rng| [half(rng), half(rng)]), |[r, g]| [r.into(), g.into(), 0.]);
    check(rig, R16Float, &random(half), |grey| [grey.into(); 3]);
    check(rig, R32Float, &random(|rng| rng.f32()), |grey| [grey; 3]);
    // The mask clears a bit of each exponent, which leaves out infinity and NaN.
    check(rig, Rg11b10Ufloat, &random(|rng| rng.u32(..) & 0xf7fd_ffbf), |word| {
        let halves = [(word & 0x7ff) << 4, (word >> 11 & 0x7ff) << 4, word >> 22 << 5];
        halves.map(|bits| f16::from_bits(bits as u16).into())
    });
    check(rig, Rgb9e5Ufloat, &random(|rng| rng.u32(..)), |word| {
        [0, 9, 18].map(|shift| (word >> shift & 511) as f32 * 2f32.powi((word >> 27) as i32 - 24))
    });
    Ok(())
}

fn integer_formats() -> Outcome {
    use TextureFormat::*;
    let rig = &Rig::plain()?;
    let words = random(|rng| rng.u32(..));
    let unit = |word: u32, bits: u32| {
        [0, 1, 2].map(|at| ((word >> (at * bits)) % (1 << bits)) as f32 / ((1 << bits) - 1) as f32)
    };
    check(rig, Rgba8Unorm, &words, |word| unit(word, 8));
    check(rig, Rgb10a2Unorm, &words, |word| unit(word, 10));

    let linear = |v: f32| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
    for (format, order) in [(Rgba8UnormSrgb, [0, 1, 2]), (Bgra8UnormSrgb, [2, 1, 0])] {
        let expected = cube_of(words.iter().map(|&word| order.map(|at| linear(unit(word, 8)[at]))));
        // A GPU's sRGB curve need only be within half of one of its 255 steps.
        let found = project(rig, format, &words);
        assert_within(&found, expected.bake().coefficients(), 2e-3, &format!("{format:?}"));
    }
    Ok(())
}

fn bc6h() -> Outcome {
    let rig = Rig::new(Features::TEXTURE_COMPRESSION_BC, Limits::default())?;
    if !rig.device.features().contains(Features::TEXTURE_COMPRESSION_BC) {
        return Err(Skip::Missing("a GPU that reads BC textures".into()));
    }
    // Random blocks in the mode with two plain end points. There are four in a face.
    let blocks = &random(|rng| (rng.u128(..) << 5 | 3).to_le_bytes())[..TEXELS / 16];
    let mut colours = vec![[0.0; 3]; TEXELS];
    for (index, block) in blocks.iter().enumerate() {
        let corner = colours[index / 2 * 32 + index % 2 * 4..].as_flattened_mut();
        bcdec_rs::bc6h_float(block, corner, 3 * SIZE as usize, false);
    }
    let found = project(&rig, TextureFormat::Bc6hRgbUfloat, blocks);
    cube_of(colours.into_iter()).assert_gives(&found, "BC6H");
    Ok(())
}

fn bad_texels_are_cleaned() -> Outcome {
    on_both_paths(|rig| {
        let faults = [(f32::NAN, 0.0), (-f32::NAN, 0.0), (-5.0, -5.0), (f32::NEG_INFINITY, 0.0)];
        for (bad, counts_as) in faults.into_iter().chain([(f32::INFINITY, 65504.0)]) {
            let [stored, clean] = [bad, counts_as].map(|value| {
                let mut cube = Map::cube(SIZE, 5);
                (0..4).for_each(|channel| cube.texels[70 * channel + 9][channel] = value);
                cube
            });
            let found = project(rig, TextureFormat::Rgba32Float, &stored.texels);
            clean.assert_gives(&found, &format!("a texel of {bad}"));
        }
    })
}
