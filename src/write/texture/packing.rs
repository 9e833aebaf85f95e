//! Texel formats. Every one rounds to the nearest value, so that none darkens a map.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::bc6h;
use crate::Cancellation;
use crate::read::{r11g11b10, rgb9e5};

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

    /// A square face, whose values are from 0 to [`Self::largest`].
    pub(super) fn pack(self, face: &[[f32; 3]], size: u32, cancellation: &Cancellation) -> Vec<u8> {
        let words = |pack: fn([f32; 3]) -> u32| {
            face.iter().flat_map(|&rgb| pack(rgb).to_le_bytes()).collect()
        };
        match self {
            Self::Rgba16F => halves(face.iter()).into_iter().flat_map(f16::to_le_bytes).collect(),
            Self::Rgb9E5 => words(to_rgb9e5),
            Self::R11G11B10 => words(|[r, g, b]| {
                small_float(r, 6) | small_float(g, 6) << 11 | small_float(b, 5) << 22
            }),
            Self::Bc6h => bc6h::encode(face, size as usize, cancellation),
            Self::Rgbd => words(to_rgbd),
        }
    }

    /// What a GPU would read from a packed face.
    pub(super) fn unpack(self, bytes: &[u8], size: u32) -> Vec<[f32; 3]> {
        let words = bytes.as_chunks::<4>().0.iter().map(|&word| u32::from_le_bytes(word));
        let widen = |bits: u16| f16::from_bits(bits).to_f32();
        match self {
            Self::Rgba16F => {
                let texel = |bytes: &[u8; 8]| {
                    [0, 2, 4].map(|at| widen(u16::from_le_bytes([bytes[at], bytes[at + 1]])))
                };
                bytes.as_chunks().0.iter().map(texel).collect()
            }
            Self::Rgb9E5 => words.map(rgb9e5).collect(),
            Self::R11G11B10 => words.map(|word| r11g11b10(word).map(widen)).collect(),
            Self::Bc6h => bc6h::decode(bytes, size as usize),
            Self::Rgbd => words.map(from_rgbd).collect(),
        }
    }
}

fn halves<'a>(texels: impl Iterator<Item = &'a [f32; 3]>) -> Vec<f16> {
    let floats: Vec<[f32; 4]> = texels.map(|&[r, g, b]| [r, g, b, 1.0]).collect();
    let mut halves = vec![f16::ZERO; 4 * floats.len()];
    halves.convert_from_f32_slice(floats.as_flattened());
    halves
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
