//! B44 and B44A: halves in squares of 4×4, as 6-bit differences in 14 bytes or as one value in 3.
//! Other channels are stored as they are.

use exr::meta::attribute::SampleType;
use half::f16;

use super::{Block, BlockResult, Fault, take};

/// The shift that marks a square of one value.
const FLAT: u8 = 13;

/// Decodes a block into planes.
pub fn decode(mut packed: &[u8], block: &Block<'_>, mut planes: &mut [u8]) -> BlockResult<()> {
    for channel in block.channels {
        let plane;
        (plane, planes) = planes.split_at_mut(block.bytes_of(channel));
        if channel.sample_type != SampleType::F16 {
            plane.copy_from_slice(packed.split_off(..plane.len()).ok_or(Fault::SHORT)?);
            continue;
        }
        let width = block.size_of(channel).0;
        for rows in bytemuck::cast_slice_mut::<u8, u16>(plane).chunks_mut(4 * width) {
            for x in (0..width).step_by(4) {
                let mut square = read_square(&mut packed)?;
                if channel.quantize_linearly {
                    square = square.map(|row| row.map(from_exponential));
                }
                for (row, halves) in rows.chunks_exact_mut(width).zip(square) {
                    row[x..].iter_mut().zip(halves).for_each(|(texel, half)| *texel = half);
                }
            }
        }
    }
    if packed.is_empty() { Ok(()) } else { Err(Fault::LENGTH) }
}

fn read_square(packed: &mut &[u8]) -> BlockResult<[[u16; 4]; 4]> {
    let [high, low, third] = take(packed)?;
    let mut square = [[u16::from_be_bytes([high, low]); 4]; 4];
    let shift = third >> 2;
    if shift < FLAT {
        let rest = take::<11>(packed)?;
        let bits = rest.iter().fold(u128::from(third), |bits, &byte| bits << 8 | u128::from(byte));
        // Column by column: the first differs downwards, and the others from their left.
        for index in 1..16 {
            let (x, y) = (index / 4, index % 4);
            let before = if x == 0 { square[y - 1][0] } else { square[y][x - 1] };
            let difference = ((bits >> (90 - 6 * index)) as u16 & 63).wrapping_sub(32);
            square[y][x] = before.wrapping_add(difference << shift);
        }
    }
    // They were mapped to integers of the same order.
    Ok(square.map(|row| row.map(|rank| if rank >= 0x8000 { rank - 0x8000 } else { !rank })))
}

/// Channels that look linear to the eye are stored as exp(x/8).
fn from_exponential(bits: u16) -> u16 {
    let stored = f16::from_bits(bits).to_f32();
    let valid = stored.is_finite() && stored >= 0.0;
    if valid { f16::from_f32(8.0 * libm::logf(stored)).to_bits() } else { 0 }
}
