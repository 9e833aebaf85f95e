//! Unsigned BC6H that keeps each block's light.

use block_compression::{BC6HSettings, CompressionVariant, encode};
use glam::Vec3;
use half::f16;

use crate::Cancellation;
use crate::read::bc6h;

type TexelBlock = [Vec3; 16];

/// A block whose sum is this near, as a share of its strongest channel, is left as it is.
const NEAR_ENOUGH: f32 = 0.005;

/// A sun that is still farther off than this is worth some noise in its block.
const WORTH_NOISE: f32 = 0.015;

const PLAIN_TRIES: u16 = 4;
const NOISY_TRIES: u16 = 512;

/// Its multiples fill 0..1 evenly.
const NOISE_STEP: f32 = 0.819_173;

/// A face smaller than a block repeats its last texels. Blocks stay black once the job is cancelled.
pub(super) fn encode(face: &[[f32; 3]], size: usize, cancellation: &Cancellation) -> Vec<u8> {
    let across = size.div_ceil(4);
    // A sun holds at least this much of its face's light.
    let notable = 0.01 * face.as_flattened().iter().sum::<f32>();
    let block = |number: usize| {
        if cancellation.is_cancelled() {
            return [0; 16];
        }
        let texel = |i: usize| {
            let (x, y) = (number % across * 4 + i % 4, number / across * 4 + i / 4);
            Vec3::from(face[y.min(size - 1) * size + x.min(size - 1)])
        };
        keeping_the_sum(std::array::from_fn(texel), notable)
    };
    (0..across * across).flat_map(block).collect()
}

pub(super) fn decode(bytes: &[u8], size: usize) -> Vec<[f32; 3]> {
    let blocks: Vec<TexelBlock> = bytes.chunks(16).map(decode_block).collect();
    let texel = |x: usize, y: usize| blocks[y / 4 * size.div_ceil(4) + x / 4][y % 4 * 4 + x % 4];
    (0..size * size).map(|i| texel(i % size, i / size).to_array()).collect()
}

/// The encoder minimises errors of the logarithm, so a sun among sky texels can lose a tenth of its
/// light. The block is scaled against that loss and tried again. A sun's sum moves in steps that are
/// too coarse for that alone, so its texels are then shaken too.
fn keeping_the_sum(texels: TexelBlock, notable: f32) -> [u8; 16] {
    let wanted: Vec3 = texels.iter().sum();
    let darkest = texels.iter().map(|texel| texel.element_sum()).fold(f32::INFINITY, f32::min);
    let has_sun = wanted.element_sum() > notable.max(1000.0 * darkest);
    let (mut scale, mut best) = (Vec3::ONE, (f32::INFINITY, [0; 16]));
    for attempt in 0..if has_sun { NOISY_TRIES } else { PLAIN_TRIES } {
        let is_plain = attempt < PLAIN_TRIES;
        if best.0 <= wanted.max_element() * if is_plain { NEAR_ENOUGH } else { WORTH_NOISE } {
            break;
        }
        let noise = |i: usize| match is_plain {
            true => 1.0,
            false => 0.5 + (NOISE_STEP * f32::from(attempt * 16 + i as u16)).fract(),
        };
        let bytes = encode_block(std::array::from_fn(|i| texels[i] * scale * noise(i)));
        let sum: Vec3 = decode_block(&bytes).iter().sum();
        let error = (sum - wanted).abs().max_element();
        if error < best.0 {
            best = (error, bytes);
        }
        scale = (scale * (wanted + 1e-6) / (sum + 1e-6)).clamp(Vec3::splat(0.5), Vec3::splat(2.0));
    }
    best.1
}

fn encode_block(texels: TexelBlock) -> [u8; 16] {
    let largest = Vec3::splat(f16::MAX.to_f32());
    let halves = texels.map(|texel| texel.min(largest).extend(1.0).to_array().map(f16::from_f32));
    let (variant, mut bytes) = (CompressionVariant::BC6H(BC6HSettings::basic()), [0; 16]);
    encode::compress_rgba16(variant, halves.as_flattened(), &mut bytes, 4, 4, 16);
    bytes
}

fn decode_block(bytes: &[u8]) -> TexelBlock {
    bc6h(bytes, false).map(|texel| texel.map(|bits| f16::from_bits(bits).to_f32()).into())
}
