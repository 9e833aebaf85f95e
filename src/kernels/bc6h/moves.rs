//! Small changes to a block that lower its cost in light.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::block::{CodedBlock, last_index, weight_of};
use crate::kernels::pack::judge::{Judge, MOST_MOVES};
use crate::simd::{rgb, vectorized};

pub(super) const MOVES: [[i32; 2]; 8] =
    [[1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1], [1, -1], [-1, 1]];

impl CodedBlock {
    /// Moves the ends a code at a time while that lowers the cost, and returns the cost.
    pub fn move_ends(&mut self, judge: &Judge) -> f32 {
        let (mut total, moves) = (0.0, 8 * self.partition.lines());
        vectorized!(simd => for channel in 0..3 {
            let weights = self.weights(simd);
            let mut cost = judge.cost(self.decode(self.ends[channel], weights), channel);
            let (mut next, mut failed, mut made) = (0, 0, 0);
            while failed < moves && made < MOST_MOVES {
                let mut moved = self.ends[channel];
                for (end, step) in moved[next / 8 * 2..].iter_mut().zip(MOVES[next % 8]) {
                    *end += step;
                }
                let is_held = self.holds(channel, moved);
                let own = if is_held { judge.cost(self.decode(moved, weights), channel) } else { cost };
                if own < cost {
                    (self.ends[channel], cost, failed, made) = (moved, own, 0, made + 1);
                } else {
                    (next, failed) = ((next + 1) & (moves - 1), failed + 1);
                }
            }
            total += cost;
        });
        total
    }

    /// Moves single indices a step where that lowers the cost, which can mend a block's light.
    pub fn move_indices(&mut self, judge: &Judge) {
        vectorized!(simd => {
            let mut lowest = f32::INFINITY;
            for (texel, step) in [(0, 0.0)].into_iter().chain((0..32).map(|at| (at / 2, [-1.0, 1.0][at % 2]))) {
                let mut moved = *self;
                moved.indices[texel] += step;
                if (0.0..(1 << self.partition.index_bits(texel)) as f32).contains(&moved.indices[texel]) {
                    let [r, g, b] = rgb!(c => judge.cost(moved.decode(moved.ends[c], moved.weights(simd)), c));
                    if r + g + b < lowest {
                        (*self, lowest) = (moved, r + g + b);
                    }
                }
            }
        });
    }

    /// Gives each texel the index that costs it least.
    pub fn choose_indices(&mut self, judge: &Judge) {
        let lines = self.partition.lines();
        let highest =
            std::array::from_fn(|texel| ((1 << self.partition.index_bits(texel)) - 1) as f32);
        self.indices = vectorized!(simd => {
            let (mut best, mut lowest) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
            for index in 0..=last_index(lines) as u8 {
                let tried = f32x16::load_array(simd, highest).min(f32::from(index));
                let [r, g, b] = rgb!(c => judge.texel_costs(self.decode(self.ends[c], weight_of(tried, lines)), c));
                best = (r + g + b).simd_lt(lowest).select(tried, best);
                lowest = lowest.min(r + g + b);
            }
            best.to_array()
        });
    }
}
