//! Texel formats. Every one rounds to the nearest value, so that none darkens a map.

use std::sync::LazyLock;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::TILE_SIDE;
use crate::read::{astc, bc6h, r11g11b10};
use crate::simd::{floats_to_halves, widen_halves};

const ROW: usize = TILE_SIDE as usize;

/// In the order of the constants in `shaders/kernels/pack/formats.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Rgba16F,
    Rgb9E5,
    R11G11B10,
    Bc6h,
    /// Babylon's four bytes: a colour with a gamma of 2.2, and what to divide it by.
    Rgbd,
    /// Radiance's four bytes.
    Rgbe,
    Astc,
    /// Three floats in the machine's byte order.
    Float,
}

impl Packing {
    /// Those that textures have.
    pub const OF_TEXTURES: [Self; 6] =
        [Self::Rgba16F, Self::Rgb9E5, Self::R11G11B10, Self::Bc6h, Self::Astc, Self::Rgbd];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rgba16F => "rgba16f",
            Self::Rgb9E5 => "rgb9e5",
            Self::R11G11B10 => "r11g11b10",
            Self::Bc6h => "bc6h",
            Self::Astc => "astc",
            Self::Rgbd => "rgbd",
            Self::Rgbe => "rgbe",
            Self::Float => "float",
        }
    }

    /// The most that every channel holds.
    pub fn largest(self) -> f32 {
        match self {
            Self::Rgba16F | Self::Bc6h | Self::Astc => 65504.0,
            Self::Rgb9E5 => 65408.0,
            Self::R11G11B10 => 64512.0,
            Self::Rgbd => 255.0,
            Self::Rgbe | Self::Float => f32::MAX,
        }
    }

    /// Whether it compresses 4 × 4 texels at a time.
    pub fn has_blocks(self) -> bool {
        matches!(self, Self::Bc6h | Self::Astc)
    }

    /// Of some rows of a face, in whole blocks.
    pub fn bytes(self, width: usize, rows: usize) -> usize {
        match self {
            Self::Rgba16F => 8 * width * rows,
            Self::Bc6h | Self::Astc => 16 * width.div_ceil(4) * rows.div_ceil(4),
            Self::Float => 12 * width * rows,
            _ => 4 * width * rows,
        }
    }

    /// Whether its rounding can change a texture's light by as much as 1%.
    pub(super) fn is_coarse(self) -> bool {
        self.has_blocks() || matches!(self, Self::R11G11B10 | Self::Rgbd)
    }

    /// A row of a tile, whose values are from 0 to [`Self::largest`]. Blocks are made of halves later.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(
        self,
        simd: S,
        [r, g, b]: [&[f32; ROW]; 3],
        words: &mut [u32; 3 * ROW],
    ) {
        macro_rules! each_word {
            (|$rgb:pat_param| $word:expr) => {
                for i in 0..ROW {
                    let $rgb = [r[i], g[i], b[i]];
                    words[i] = u32::to_le($word);
                }
            };
        }
        match self {
            Self::Rgba16F | Self::Bc6h | Self::Astc => {
                const ALPHA: u32 = (half::f16::ONE.to_bits() as u32) << 16;
                let [r, g, b] = [to_halves(simd, r), to_halves(simd, g), to_halves(simd, b)];
                for i in 0..ROW {
                    words[2 * i] = (u32::from(r[i]) | u32::from(g[i]) << 16).to_le();
                    words[2 * i + 1] = (u32::from(b[i]) | ALPHA).to_le();
                }
            }
            Self::Rgb9E5 => each_word!(|rgb| to_rgb9e5(rgb)),
            Self::R11G11B10 => each_word!(|[r, g, b]| small_float(r, 6)
                | small_float(g, 6) << 11
                | small_float(b, 5) << 22),
            Self::Rgbd => {
                let (levels, guesses) = (&*RGBD_LEVELS, &RGBD_GUESSES[..]);
                each_word!(|rgb| to_rgbd(rgb, levels, guesses))
            }
            Self::Rgbe => each_word!(|rgb| to_rgbe(rgb)),
            Self::Float => {
                for i in 0..ROW {
                    words[3 * i..][..3].copy_from_slice(&[
                        r[i].to_bits(),
                        g[i].to_bits(),
                        b[i].to_bits(),
                    ]);
                }
            }
        }
    }

    /// What a GPU would read from some rows with so many texels, in floats, halves or a coarse packing.
    pub fn unpack(self, bytes: &[u8], size: usize, count: usize) -> Vec<[f32; 3]> {
        let words = bytes.as_chunks::<4>().0.iter().map(|&word| u32::from_le_bytes(word));
        let halves: Vec<[u16; 3]> = match self {
            Self::Float => return bytemuck::pod_collect_to_vec(bytes),
            Self::Rgbd => return words.map(from_rgbd).collect(),
            Self::R11G11B10 => words.map(r11g11b10).collect(),
            Self::Bc6h | Self::Astc => {
                let decode = |block| {
                    if self == Self::Astc { astc::decode(block) } else { bc6h(block, false) }
                };
                let blocks = Vec::from_iter(bytes.chunks(16).map(decode));
                let rows = (0..count / size)
                    .flat_map(|y| blocks.iter().map(move |block| &block[4 * y..][..size.min(4)]));
                rows.flatten().copied().collect()
            }
            _ => {
                let texel = |&[r0, r1, g0, g1, b0, b1, ..]: &[u8; 8]| {
                    [[r0, r1], [g0, g1], [b0, b1]].map(u16::from_le_bytes)
                };
                bytes.as_chunks().0.iter().map(texel).collect()
            }
        };
        let mut texels = vec![[0.0; 3]; count];
        widen_halves(halves.as_flattened(), texels.as_flattened_mut());
        texels
    }
}

#[inline(always)]
fn to_halves<S: Simd>(simd: S, floats: &[f32; ROW]) -> [u16; ROW] {
    let mut halves = [0; ROW];
    for (halves, floats) in halves.as_chunks_mut().0.iter_mut().zip(floats.as_chunks().0) {
        *halves = floats_to_halves(f32x8::load_array(simd, *floats));
    }
    halves
}

/// To the nearest whole number, up to 2²². Beside 2²³ a float's low bits are its integer, and unlike `as`,
/// this compiles to vectors.
#[inline(always)]
fn rounded(value: f32) -> u32 {
    ((value + 0.5).floor() + 8_388_608.0).to_bits() & 0x3f_ffff
}

/// The nearest m·2^(e − 136). Rounding down, as many writers do, loses 0.4% of the light.
#[inline(always)]
pub(crate) fn to_rgbe([r, g, b]: [f32; 3]) -> u32 {
    // Floats that are not negative order as their bits do.
    let peak = r.abs().to_bits().max(g.abs().to_bits()).max(b.abs().to_bits());
    // Adding half a step of the mantissa carries into the exponent where the peak rounds up to 256.
    let exponent = (((peak + (1 << 15)) >> 23) + 2).min(255);
    let (exponent, scale) = match peak < 1e-32f32.to_bits() {
        true => (0, 0.0),
        false => (exponent, f32::from_bits((127 + 136 - exponent) << 23)),
    };
    let mantissa = |value: f32| rounded(value * scale).min(255);
    mantissa(r) | mantissa(g) << 8 | mantissa(b) << 16 | exponent << 24
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

/// ⌊log₂ value⌋, but no less than `least`.
#[inline(always)]
fn exponent_of(value: f32, least: i32) -> i32 {
    ((value.abs().to_bits() >> 23) as i32 - 127).max(least)
}

/// An unsigned float with five bits of exponent. A mantissa that rounds up carries into those.
#[inline(always)]
fn small_float(value: f32, mantissa_bits: i32) -> u32 {
    let exponent = exponent_of(value, -14);
    let steps = rounded(value * power_of_two(mantissa_bits - exponent));
    (((exponent + 14) as u32) << mantissa_bits) + steps
}

#[inline(always)]
pub(crate) fn to_rgb9e5(rgb: [f32; 3]) -> u32 {
    let most = rgb[0].max(rgb[1]).max(rgb[2]);
    let steps = |value: f32, exponent: i32| rounded(value * power_of_two(8 - exponent));
    let exponent = exponent_of(most, -16);
    let exponent = exponent + i32::from(steps(most, exponent) == 512);
    let [r, g, b] = [steps(rgb[0], exponent), steps(rgb[1], exponent), steps(rgb[2], exponent)];
    r | g << 9 | b << 18 | ((exponent + 16) as u32) << 27
}

/// What RGBD's bytes stand for, in steps of half a byte.
static RGBD_LEVELS: LazyLock<[f32; 512]> =
    LazyLock::new(|| std::array::from_fn(|step| libm::powf(step as f32 / 510.0, 2.2)));

/// The byte of the least level among the floats that share their top sixteen bits, up to 1. Those are
/// closer together than bytes are, so a level's own byte is that one or the next.
static RGBD_GUESSES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let bounds = Vec::from_iter(RGBD_LEVELS[1..510].iter().step_by(2));
    (0..=0x3f80)
        .map(|top| bounds.partition_point(|&&bound| bound <= f32::from_bits(top << 16)) as u8)
        .collect()
});

#[inline(always)]
fn to_rgbd(rgb: [f32; 3], levels: &[f32; 512], guesses: &[u8]) -> u32 {
    let divisor = (255.0 / rgb[0].max(rgb[1]).max(rgb[2])).clamp(1.0, 255.0) as u8;
    let encode = |value: f32| {
        let level = (value.abs() * f32::from(divisor) / 255.0).min(1.0);
        let guess = guesses[(level.to_bits() >> 16) as usize];
        guess + u8::from(levels[2 * usize::from(guess) + 1] <= level)
    };
    u32::from_le_bytes([encode(rgb[0]), encode(rgb[1]), encode(rgb[2]), divisor])
}

fn from_rgbd(word: u32) -> [f32; 3] {
    let (levels, [r, g, b, divisor]) = (&*RGBD_LEVELS, word.to_le_bytes());
    [r, g, b].map(|byte| levels[2 * usize::from(byte)] * (255.0 / f32::from(divisor.max(1))))
}
