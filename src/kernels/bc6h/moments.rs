//! Sums over some texels of sixteen blocks, one in each lane.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::simd::rgb;

/// By texel, channel and block.
pub(super) type Levels = [[[f32; 16]; 3]; 16];

pub(super) type Rgb<S> = [f32x16<S>; 3];

#[inline(always)]
pub(super) fn dot<S: Simd>(a: Rgb<S>, b: Rgb<S>) -> f32x16<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The sums of 1, r, g, b, rr, rg, rb, gg, gb and bb, measured from the mean of the block.
#[derive(Clone, Copy)]
pub(super) struct Moments<S: Simd>(pub [f32x16<S>; 10]);

impl<S: Simd> Moments<S> {
    /// Those of each texel alone, and the blocks' means.
    #[inline(always)]
    pub fn of_texels(simd: S, levels: &Levels) -> ([Self; 16], Rgb<S>) {
        let one = f32x16::splat(simd, 1.0);
        let mut mean = [f32x16::splat(simd, 0.0); 3];
        for texel in levels {
            mean = rgb!(c => mean[c] + f32x16::load_array(simd, texel[c]) * (1.0 / 16.0));
        }
        let mut terms = [Self([one; 10]); 16];
        for (term, texel) in terms.iter_mut().zip(levels) {
            let [r, g, b] = rgb!(c => f32x16::load_array(simd, texel[c]) - mean[c]);
            *term = Self([one, r, g, b, r * r, r * g, r * b, g * g, g * b, b * b]);
        }
        (terms, mean)
    }

    /// Over the texels whose bits are set, of which there are some.
    #[inline(always)]
    pub fn sum(terms: &[Self; 16], mask: u16) -> Self {
        let (mut sum, mut rest) = (terms[mask.trailing_zeros() as usize], mask & (mask - 1));
        while rest != 0 {
            for (sum, &term) in sum.0.iter_mut().zip(&terms[rest.trailing_zeros() as usize].0) {
                *sum += term;
            }
            rest &= rest - 1;
        }
        sum
    }

    #[inline(always)]
    pub fn without(mut self, other: &Self) -> Self {
        for (sum, &term) in self.0.iter_mut().zip(&other.0) {
            *sum -= term;
        }
        self
    }

    #[inline(always)]
    pub fn count(&self) -> f32x16<S> {
        self.0[0]
    }

    #[inline(always)]
    pub fn totals(&self) -> Rgb<S> {
        rgb!(c => self.0[1 + c])
    }

    #[inline(always)]
    pub fn mean(&self) -> Rgb<S> {
        let share = self.count().recip();
        rgb!(c => self.totals()[c] * share)
    }

    /// Not divided by the count.
    #[inline(always)]
    pub fn covariance(&self) -> [Rgb<S>; 3] {
        let ([_, r, g, b, rr, rg, rb, gg, gb, bb], mean) = (self.0, self.mean());
        let (rg, rb, gb) = (rg - r * mean[1], rb - r * mean[2], gb - g * mean[2]);
        [[rr - r * mean[0], rg, rb], [rg, gg - g * mean[1], gb], [rb, gb, bb - b * mean[2]]]
    }
}
