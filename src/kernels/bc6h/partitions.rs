//! The format's 32 ways to share a block's texels between two lines, and which of them suit a block.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use super::moments::{Levels, Moments};
use crate::simd::vectorized;

/// Bit i is set where texel i is on the second line.
const MASKS: [u16; 32] = [
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800,
    0xffe8, 0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce,
    0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c,
];

/// The texel of the second line whose index is stored without its top bit. The first line's is texel 0.
const ANCHORS: [usize; 32] = [
    15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2, 8, 2, 2, 8, 8, 15, 2, 8,
    2, 2, 8, 8, 2, 2,
];

/// How many of the most promising are kept.
pub(super) const RANKED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Partition(u8);

impl Partition {
    /// All texels on one line.
    pub const NONE: Self = Self(32);

    #[inline(always)]
    pub fn new(number: usize) -> Self {
        Self(number as u8)
    }

    #[inline(always)]
    pub fn number(self) -> Option<usize> {
        (self.0 < 32).then_some(self.0.into())
    }

    #[inline(always)]
    pub fn lines(self) -> usize {
        if self == Self::NONE { 1 } else { 2 }
    }

    #[inline(always)]
    pub fn mask(self) -> u16 {
        self.number().map_or(0, |number| MASKS[number])
    }

    #[inline(always)]
    pub fn on_second<S: Simd>(self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.mask().into())
    }

    /// Of the second line, or else of the only one.
    #[inline(always)]
    pub fn anchor(self) -> usize {
        self.number().map_or(0, |number| ANCHORS[number])
    }

    #[inline(always)]
    pub fn index_bits(self, texel: usize) -> u32 {
        5 - self.lines() as u32 - u32::from(texel == 0 || texel == self.anchor())
    }
}

/// The best partitions of sixteen blocks, and then the second best, and so on.
pub(super) fn rank(levels: &Levels) -> [[Partition; 16]; RANKED] {
    vectorized!(simd => {
        let (terms, _) = Moments::of_texels(simd, levels);
        let all = Moments::sum(&terms, u16::MAX);
        let mut best = [u32x16::splat(simd, u32::MAX); RANKED];
        for (number, mask) in (0..).zip(MASKS) {
            let second = Moments::sum(&terms, mask);
            let error = leftover(&second) + leftover(&all.without(&second));
            // Floats that are not negative order as their bits do, which leaves room for a number.
            let mut entry = error.abs().to_bits() & !31 | number;
            for place in &mut best {
                (*place, entry) = (place.min(entry), place.max(entry));
            }
        }
        best.map(|place| place.to_array().map(|entry| Partition::new(entry as usize % 32)))
    })
}

/// About the squared error that a line leaves. Texels with a covariance C lie off their best line by
/// tr C − λ, where λ is C's largest eigenvalue, and eight even steps along it add about λ/64.
#[inline(always)]
fn leftover<S: Simd>(moments: &Moments<S>) -> f32x16<S> {
    let [[rr, rg, rb], [_, gg, gb], [_, _, bb]] = moments.covariance();
    // The eigenvalues' products in pairs add up to this, which is about λ (tr C − λ).
    let pairs = rr * gg - rg * rg + (rr * bb - rb * rb) + (gg * bb - gb * gb);
    let trace = rr + gg + bb;
    trace - (trace + (trace * trace - pairs * 4.0).max(0.0).sqrt()) * (63.0 / 128.0)
}
