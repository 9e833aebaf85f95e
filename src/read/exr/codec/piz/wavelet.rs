//! The inverse of PIZ's Haar wavelet, in place.
//!
//! A level works on samples that lie a power of two apart, in squares of four: first down each
//! side, then across. It goes from the widest spacing that fits to neighbours.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u8x32, u16x16};

use crate::simd::vectorized;

#[derive(Clone, Copy)]
pub struct WaveletShape {
    pub width: usize,
    pub height: usize,
    /// Words in a sample. The two of a float are transformed apart.
    pub depth: usize,
}

/// `count` is the number of different words. With few enough, sums were kept in 16 signed bits;
/// otherwise they wrapped.
pub fn invert(plane: &mut [u16], shape: WaveletShape, count: usize) {
    if count <= 1 << 14 {
        vectorized!(simd => levels::<_, false>(simd, plane, shape))
    } else {
        vectorized!(simd => levels::<_, true>(simd, plane, shape))
    }
}

#[inline(always)]
fn levels<S: Simd, const WRAPS: bool>(simd: S, plane: &mut [u16], shape: WaveletShape) {
    let WaveletShape { width, height, depth } = shape;
    let pitch = width * depth;
    for level in (0..width.min(height).checked_ilog2().unwrap_or(0)).rev() {
        let spacing = 1 << level;
        // The words from a sample to its partner, and those of a row that are in whole squares.
        let reach = spacing * depth;
        let paired = width / (2 * spacing) * 2 * reach;
        for rows in plane.chunks_mut(2 * spacing * pitch) {
            if rows.len() < 2 * spacing * pitch {
                if height & spacing != 0 {
                    across::<WRAPS>(&mut rows[..paired], reach, depth);
                }
                continue;
            }
            let (upper, lower) = rows.split_at_mut(spacing * pitch);
            let done = squares::<S, WRAPS>(simd, [&mut upper[..paired], lower], reach, depth);
            let columns = paired + (width & spacing != 0) as usize * depth;
            for x in (done..columns).step_by(reach) {
                for x in x..x + depth {
                    (upper[x], lower[x]) = pair::<WRAPS>(upper[x], lower[x]);
                }
            }
            across::<WRAPS>(&mut upper[done..paired], reach, depth);
            across::<WRAPS>(&mut lower[done..paired], reach, depth);
        }
    }
}

#[inline(always)]
fn across<const WRAPS: bool>(row: &mut [u16], reach: usize, depth: usize) {
    for two in row.chunks_exact_mut(2 * reach) {
        for x in 0..depth {
            (two[x], two[reach + x]) = pair::<WRAPS>(two[x], two[reach + x]);
        }
    }
}

/// Two words from their mean and their difference.
#[inline(always)]
fn pair<const WRAPS: bool>(mean: u16, difference: u16) -> (u16, u16) {
    let half = if WRAPS { difference >> 1 } else { (difference as i16 >> 1) as u16 };
    let second = mean.wrapping_sub(half);
    (second.wrapping_add(difference) ^ if WRAPS { 0x8000 } else { 0 }, second)
}

#[inline(always)]
fn pairs<S: Simd, const WRAPS: bool>(
    mean: u16x16<S>,
    difference: u16x16<S>,
) -> (u16x16<S>, u16x16<S>) {
    let half =
        if WRAPS { difference >> 1 } else { (difference.bitcast::<i16x16<S>>() >> 1).bitcast() };
    let second = mean - half;
    ((second + difference) ^ if WRAPS { 0x8000 } else { 0 }, second)
}

/// Does the squares in whole vectors, where partners are close enough to be shuffled together.
/// Every lane computes, and those between the samples keep their words. Returns the words done.
#[inline(always)]
fn squares<S: Simd, const WRAPS: bool>(
    simd: S,
    [upper, lower]: [&mut [u16]; 2],
    reach: usize,
    depth: usize,
) -> usize {
    if reach > 4 {
        return 0;
    }
    let lanes = u16x16::from_fn(simd, |lane| lane as u16);
    let is_sample = (lanes & (reach - depth) as u16).simd_eq(0);
    let is_left = (lanes & reach as u16).simd_eq(0);
    let bytes = u8x32::from_fn(simd, |byte| byte as u8 % 16);
    let (left, right) = (bytes & !(2 * reach as u8), bytes | (2 * reach as u8));

    let uppers = upper.as_chunks_mut::<16>().0;
    for (upper, lower) in uppers.iter_mut().zip(lower.as_chunks_mut::<16>().0) {
        let stored = (u16x16::load_array_ref(simd, upper), u16x16::load_array_ref(simd, lower));
        let down = pairs::<S, WRAPS>(stored.0, stored.1);
        for (row, stored, down) in [(upper, stored.0, down.0), (lower, stored.1, down.1)] {
            let (first, second) = pairs::<S, WRAPS>(
                down.swizzle_dyn_within_blocks(left),
                down.swizzle_dyn_within_blocks(right),
            );
            is_sample.select(is_left.select(first, second), stored).store_array(row);
        }
    }
    16 * uppers.len()
}
