//! What ZIP and RLE do before they compress: even bytes go before odd ones, and each byte becomes
//! its difference from the one before, plus 128.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use crate::simd::vectorized;

/// Both slices have the same even length.
pub fn undo(differences: &[u8], bytes: &mut [u8]) {
    vectorized!(simd => sum_and_interleave(simd, differences, bytes))
}

/// Runs through both halves at once, one in each half of a vector.
#[inline(always)]
fn sum_and_interleave<S: Simd>(simd: S, differences: &[u8], bytes: &mut [u8]) {
    let (evens, odds) = differences.split_at(differences.len() / 2);
    // The first byte is stored as it is, which is its difference from 128.
    let last_even = evens.iter().fold(128u8, |sum, byte| sum.wrapping_add(byte ^ 128));
    let mut before = u8x16::splat(simd, 128).combine(u8x16::splat(simd, last_even));

    let ((evens, even_rest), (odds, odd_rest)) = (evens.as_chunks(), odds.as_chunks());
    let (vectors, rest) = bytes.as_chunks_mut::<32>();
    let zero = u8x32::splat(simd, 0);
    for ((vector, even), odd) in vectors.iter_mut().zip(evens).zip(odds) {
        let (even, odd) = (u8x16::load_array_ref(simd, even), u8x16::load_array_ref(simd, odd));
        let mut sums = even.combine(odd) ^ 128;
        sums += zero.slide_within_blocks::<15>(sums);
        sums += zero.slide_within_blocks::<14>(sums);
        sums += zero.slide_within_blocks::<12>(sums);
        sums += zero.slide_within_blocks::<8>(sums);
        let (even, odd) = (sums + before).split();
        before += sums.swizzle_dyn_within_blocks(u8x32::splat(simd, 15));
        even.zip_low(odd).store_slice(&mut vector[..16]);
        even.zip_high(odd).store_slice(&mut vector[16..]);
    }

    let mut sums = [before[0], before[16]];
    for ((two, even), odd) in rest.as_chunks_mut().0.iter_mut().zip(even_rest).zip(odd_rest) {
        sums = [sums[0].wrapping_add(even ^ 128), sums[1].wrapping_add(odd ^ 128)];
        *two = sums;
    }
}
