//! Texel formats. Every one rounds to the nearest value, so that none darkens a map.

use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::kernels::bc6h::encode_rows;
use crate::read::{bc6h, r11g11b10, rgb9e5};
use crate::simd::widen_halves;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Rgba16F,
    Rgb9E5,
    R11G11B10,
    Bc6h,
    /// Babylon's four bytes: a colour with a gamma of 2.2, and what to divide it by.
    Rgbd,
}

impl Packing {
    pub const ALL: [Self; 5] =
        [Self::Rgba16F, Self::Rgb9E5, Self::R11G11B10, Self::Bc6h, Self::Rgbd];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rgba16F => "rgba16f",
            Self::Rgb9E5 => "rgb9e5",
            Self::R11G11B10 => "r11g11b10",
            Self::Bc6h => "bc6h",
            Self::Rgbd => "rgbd",
        }
    }

    /// The most that every channel holds.
    pub fn largest(self) -> f32 {
        match self {
            Self::Rgba16F | Self::Bc6h => 65504.0,
            Self::Rgb9E5 => 65408.0,
            Self::R11G11B10 => 64512.0,
            Self::Rgbd => 255.0,
        }
    }

    /// Of some rows of a face. BC6H takes whole blocks.
    pub(super) fn bytes(self, width: usize, rows: usize) -> usize {
        match self {
            Self::Rgba16F => 8 * width * rows,
            Self::Bc6h => 16 * width.div_ceil(4) * rows.div_ceil(4),
            _ => 4 * width * rows,
        }
    }

    /// A strip of a face, whose values are from 0 to [`Self::largest`]. `level` is about the mean of the
    /// face's strongest channel.
    pub(super) fn pack(self, strip: &[[f32; 3]], size: usize, level: f32, bytes: &mut [u8]) {
        fn words(strip: &[[f32; 3]], bytes: &mut [u8], pack: impl Fn([f32; 3]) -> u32) {
            for (word, &rgb) in bytes.as_chunks_mut().0.iter_mut().zip(strip) {
                *word = pack(rgb).to_le_bytes();
            }
        }
        match self {
            Self::Rgba16F => {
                let mut halves = vec![[f16::ZERO; 3]; strip.len()];
                halves.as_flattened_mut().convert_from_f32_slice(strip.as_flattened());
                for (texel, &[r, g, b]) in bytes.as_chunks_mut::<8>().0.iter_mut().zip(&halves) {
                    *texel = bytemuck::cast([r, g, b, f16::ONE].map(f16::to_le_bytes));
                }
            }
            Self::Rgb9E5 => words(strip, bytes, to_rgb9e5),
            Self::R11G11B10 => words(strip, bytes, |[r, g, b]| {
                small_float(r, 6) | small_float(g, 6) << 11 | small_float(b, 5) << 22
            }),
            Self::Bc6h => encode_rows(strip, size, level, bytes.as_chunks_mut().0),
            Self::Rgbd => words(strip, bytes, to_rgbd),
        }
    }

    /// What a GPU would read from a packed strip of so many texels.
    pub(super) fn unpack(self, bytes: &[u8], size: usize, count: usize) -> Vec<[f32; 3]> {
        let words = bytes.as_chunks::<4>().0.iter().map(|&word| u32::from_le_bytes(word));
        let halves: Vec<[u16; 3]> = match self {
            Self::Rgb9E5 => return words.map(rgb9e5).collect(),
            Self::Rgbd => return words.map(from_rgbd).collect(),
            Self::R11G11B10 => words.map(r11g11b10).collect(),
            Self::Rgba16F => {
                let texel = |&[r0, r1, g0, g1, b0, b1, ..]: &[u8; 8]| {
                    [[r0, r1], [g0, g1], [b0, b1]].map(u16::from_le_bytes)
                };
                bytes.as_chunks().0.iter().map(texel).collect()
            }
            Self::Bc6h => {
                let blocks = Vec::from_iter(bytes.chunks(16).map(|block| bc6h(block, false)));
                let rows = (0..count / size)
                    .flat_map(|y| blocks.iter().map(move |block| &block[4 * y..][..size.min(4)]));
                rows.flatten().copied().collect()
            }
        };
        let mut texels = vec![[0.0; 3]; count];
        widen_halves(halves.as_flattened(), texels.as_flattened_mut());
        texels
    }
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

/// ⌊log₂ value⌋, but no less than `least`.
fn exponent_of(value: f32, least: i32) -> i32 {
    ((value.abs().to_bits() >> 23) as i32 - 127).max(least)
}

/// An unsigned float with five bits of exponent. A mantissa that rounds up carries into those.
fn small_float(value: f32, mantissa_bits: i32) -> u32 {
    let exponent = exponent_of(value, -14);
    let steps = (value * power_of_two(mantissa_bits - exponent) + 0.5) as u32;
    (((exponent + 14) as u32) << mantissa_bits) + steps
}

fn to_rgb9e5(rgb: [f32; 3]) -> u32 {
    let most = rgb[0].max(rgb[1]).max(rgb[2]);
    let steps = |value: f32, exponent: i32| (value * power_of_two(8 - exponent) + 0.5) as u32;
    let exponent = exponent_of(most, -16);
    let exponent = exponent + i32::from(steps(most, exponent) == 512);
    let [r, g, b] = rgb.map(|value| steps(value, exponent));
    r | g << 9 | b << 18 | ((exponent + 16) as u32) << 27
}

fn to_rgbd(rgb: [f32; 3]) -> u32 {
    let divisor = (255.0 / rgb[0].max(rgb[1]).max(rgb[2])).clamp(1.0, 255.0) as u8;
    let encode = |value: f32| {
        (255.0 * libm::powf(value * f32::from(divisor) / 255.0, 1.0 / 2.2) + 0.5) as u8
    };
    let [r, g, b] = rgb.map(encode);
    u32::from_le_bytes([r, g, b, divisor])
}

fn from_rgbd(word: u32) -> [f32; 3] {
    let [r, g, b, divisor] = word.to_le_bytes().map(|byte| f32::from(byte) / 255.0);
    [r, g, b].map(|value| libm::powf(value, 2.2) / divisor.max(1.0 / 255.0))
}
