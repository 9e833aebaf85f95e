//! Unsigned BC6H that keeps each block's light.

use block_compression::{BC6HSettings, CompressionVariant, encode};
use glam::Vec3;
use half::f16;

type Block = [Vec3; 16];

/// A block whose sum is this near, as a share of its strongest channel, is left as it is.
const NEAR_ENOUGH: f32 = 0.005;

const MOST_TRIES: usize = 8;

/// A face smaller than a block repeats its last texels.
pub(super) fn encode(face: &[[f32; 3]], size: usize) -> Vec<u8> {
    let across = size.div_ceil(4);
    let block = |number: usize| {
        let texel = |i: usize| {
            let (x, y) = (number % across * 4 + i % 4, number / across * 4 + i / 4);
            Vec3::from(face[y.min(size - 1) * size + x.min(size - 1)])
        };
        keeping_the_sum(std::array::from_fn(texel))
    };
    (0..across * across).flat_map(block).collect()
}

pub(super) fn decode(bytes: &[u8], size: usize) -> Vec<[f32; 3]> {
    let blocks: Vec<Block> = bytes.chunks(16).map(decode_block).collect();
    let texel = |x: usize, y: usize| blocks[y / 4 * size.div_ceil(4) + x / 4][y % 4 * 4 + x % 4];
    (0..size * size).map(|i| texel(i % size, i / size).to_array()).collect()
}

/// The encoder minimises errors of the logarithm, so a sun among sky texels can lose a tenth of its
/// light. The block is scaled against that loss and tried again.
fn keeping_the_sum(texels: Block) -> [u8; 16] {
    let wanted: Vec3 = texels.iter().sum();
    let (mut scale, mut best) = (Vec3::ONE, (f32::INFINITY, [0; 16]));
    for _ in 0..MOST_TRIES {
        let bytes = encode_block(texels.map(|texel| texel * scale));
        let sum: Vec3 = decode_block(&bytes).iter().sum();
        let error = (sum - wanted).abs().max_element();
        if error < best.0 {
            best = (error, bytes);
        }
        if error <= NEAR_ENOUGH * wanted.max_element() {
            break;
        }
        scale *= ((wanted + 1e-6) / (sum + 1e-6)).clamp(Vec3::splat(0.8), Vec3::splat(1.25));
    }
    best.1
}

fn encode_block(texels: Block) -> [u8; 16] {
    let largest = Vec3::splat(f16::MAX.to_f32());
    let halves = texels.map(|texel| texel.min(largest).extend(1.0).to_array().map(f16::from_f32));
    let (variant, mut bytes) = (CompressionVariant::BC6H(BC6HSettings::basic()), [0; 16]);
    encode::compress_rgba16(variant, halves.as_flattened(), &mut bytes, 4, 4, 16);
    bytes
}

fn decode_block(bytes: &[u8]) -> Block {
    let mut texels = [[0.0; 3]; 16];
    bcdec_rs::bc6h_float(bytes, texels.as_flattened_mut(), 12, false);
    texels.map(Vec3::from)
}
