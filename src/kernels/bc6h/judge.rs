//! What a block's errors cost in light and not in levels, and a search that lowers that cost.
//!
//! A fit of logarithms keeps a block's geometric mean, and so loses light. It also takes a channel at
//! 0 for dozens of stops away, and spoils the other channels to reach it.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Surroundings;
use super::block::{CodedBlock, last_index, weight_of};
use super::moments::rgb;
use crate::simd::vectorized;

/// A channel's error is relative to the channel itself plus this share of its texel's strongest.
pub(super) const DIM_CHANNEL: f32 = 1.0 / 64.0;

/// A share of a block's light costs as much as the same error in this many texels.
pub(super) const LIGHT_WEIGHT: f32 = 32.0;

/// And a share of the strip's light, as much as in this many.
pub(super) const STRIP_LIGHT_WEIGHT: f32 = 1e5;

/// Both spare this share of a block's light, or they would roughen smooth gradients.
pub(super) const SPARED_LIGHT: f32 = 0.003;

pub(super) const MOVES: [[i32; 2]; 8] =
    [[1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1]];
pub(super) const MOST_MOVES: u32 = 32;

/// Of one block, with a lane for each texel.
pub(super) struct Judge {
    pub texels: [[f32; 16]; 3],
    /// Each texel's strongest channel.
    pub peaks: [f32; 16],
    /// What is added to both sides of a ratio.
    floors: [f32; 16],
    light: [f32; 3],
    /// One over the light of the strongest channel.
    per_light: f32,
    /// Of the strip's light.
    pub share: f32,
}

/// How far a block is from its texels.
pub(super) struct Flaws {
    /// The most that a channel's sum is off, as a share of the strongest.
    pub light: f32,
    /// The most that a channel of a texel is off, as a share of the strongest.
    pub texel: f32,
}

impl Judge {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, texels: [[f32; 16]; 3], around: Surroundings) -> Self {
        let [r, g, b] = rgb!(c => f32x16::load_array(simd, texels[c]));
        let unseen = around.unseen;
        let (peaks, light) = (r.max(g).max(b), [r.reduce_sum(), g.reduce_sum(), b.reduce_sum()]);
        let strongest = light[0].max(light[1]).max(light[2]);
        Self {
            texels,
            peaks: peaks.to_array(),
            floors: (peaks * DIM_CHANNEL + unseen).to_array(),
            light,
            per_light: 1.0 / (strongest + 16.0 * unseen),
            share: strongest / around.light,
        }
    }

    #[inline(always)]
    pub fn flaws<S: Simd>(&self, simd: S, block: &CodedBlock) -> Flaws {
        let (weights, mut light, mut off) = (block.weights(simd), 0.0f32, f32x16::splat(simd, 0.0));
        for (ends, texels) in block.ends.into_iter().zip(self.texels) {
            let errors = block.decode(ends, weights) - f32x16::load_array(simd, texels);
            (light, off) = (light.max(errors.reduce_sum().abs()), off.max(errors.abs()));
        }
        let peaks = f32x16::load_array(simd, self.peaks) + f32x16::load_array(simd, self.floors);
        Flaws { light: light * self.per_light, texel: (off / peaks).reduce_max() }
    }

    /// About the square of each ratio's logarithm, but steeper, and steepest for a speck.
    #[inline(always)]
    fn texel_costs<S: Simd>(&self, decoded: f32x16<S>, channel: usize) -> f32x16<S> {
        let [wanted, peaks, floors] = rgb!(c => f32x16::load_array(decoded.simd, [self.texels[channel], self.peaks, self.floors][c]));
        let speck = (decoded - (peaks + floors) * 1.5).max(0.0) * 32.0;
        let squares = (decoded - wanted) * (decoded - wanted) + speck * speck;
        squares / ((decoded + floors) * (wanted + floors))
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, decoded: f32x16<S>, channel: usize) -> f32 {
        let lost = (decoded.reduce_sum() - self.light[channel]).abs() * self.per_light;
        let lost = (lost - SPARED_LIGHT).max(0.0);
        let weight = LIGHT_WEIGHT + STRIP_LIGHT_WEIGHT * self.share * self.share;
        self.texel_costs(decoded, channel).reduce_sum() + weight * lost * lost
    }

    /// Moves the ends a code at a time while that lowers the cost, and returns the cost.
    pub fn move_ends(&self, block: &mut CodedBlock) -> f32 {
        let (mut total, moves) = (0.0, 8 * block.partition.lines());
        vectorized!(simd => for channel in 0..3 {
            let weights = block.weights(simd);
            let mut cost = self.cost(block.decode(block.ends[channel], weights), channel);
            let (mut next, mut failed, mut made) = (0, 0, 0);
            while failed < moves && made < MOST_MOVES {
                let mut moved = block.ends[channel];
                for (end, step) in moved[next / 8 * 2..].iter_mut().zip(MOVES[next % 8]) {
                    *end += step;
                }
                let is_held = block.holds(channel, moved);
                let own = if is_held { self.cost(block.decode(moved, weights), channel) } else { cost };
                if own < cost {
                    (block.ends[channel], cost, failed, made) = (moved, own, 0, made + 1);
                } else {
                    (next, failed) = ((next + 1) & (moves - 1), failed + 1);
                }
            }
            total += cost;
        });
        total
    }

    /// Moves single indices a step where that lowers the cost, which can mend a block's light.
    pub fn move_indices(&self, block: &mut CodedBlock) {
        vectorized!(simd => {
            let mut lowest = f32::INFINITY;
            for (texel, step) in [(0, 0.0)].into_iter().chain((0..32).map(|at| (at / 2, [-1.0, 1.0][at % 2]))) {
                let mut moved = *block;
                moved.indices[texel] += step;
                if (0.0..(1 << block.partition.index_bits(texel)) as f32).contains(&moved.indices[texel]) {
                    let [r, g, b] = rgb!(c => self.cost(moved.decode(moved.ends[c], moved.weights(simd)), c));
                    if r + g + b < lowest {
                        (*block, lowest) = (moved, r + g + b);
                    }
                }
            }
        });
    }

    /// Gives each texel the index that costs it least.
    pub fn choose_indices(&self, block: &mut CodedBlock) {
        let lines = block.partition.lines();
        let highest =
            std::array::from_fn(|texel| ((1 << block.partition.index_bits(texel)) - 1) as f32);
        block.indices = vectorized!(simd => {
            let (mut best, mut lowest) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
            for index in 0..=last_index(lines) as u8 {
                let tried = f32x16::load_array(simd, highest).min(f32::from(index));
                let [r, g, b] = rgb!(c => self.texel_costs(block.decode(block.ends[c], weight_of(tried, lines)), c));
                best = (r + g + b).simd_lt(lowest).select(tried, best);
                lowest = lowest.min(r + g + b);
            }
            best.to_array()
        });
    }
}
