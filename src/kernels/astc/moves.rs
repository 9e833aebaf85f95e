//! Small changes to a block that lower its cost in light.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::block::{AstcBlock, SCHEMES, decode};
use crate::kernels::pack::judge::{Judge, MOST_MOVES};
use crate::read::astc::hdr_modes::HDR_MODES;
use crate::simd::{rgb, vectorized};

/// Steps of a line's six fields. Those after the single ones move the bright end alone, where the dark one is
/// stored as a difference from it. Each is also taken backwards.
pub(super) const MOVES: [[i32; 6]; 9] = [
    [1, 0, 0, 0, 0, 0],
    [0, 1, 0, 0, 0, 0],
    [0, 0, 1, 0, 0, 0],
    [0, 0, 0, 1, 0, 0],
    [0, 0, 0, 0, 1, 0],
    [0, 0, 0, 0, 0, 1],
    [1, 0, 0, 1, 0, 0],
    [0, 1, 0, 0, -1, 0],
    [0, 0, 1, 0, 0, -1],
];

impl AstcBlock {
    #[inline(always)]
    fn cost<S: Simd>(&self, judge: &Judge, weights: [f32x16<S>; 3]) -> f32 {
        let decoded = decode(self.texel_lines(weights[0].simd), weights);
        let [r, g, b] = rgb!(c => judge.cost(decoded[c], c));
        r + g + b
    }

    /// Moves the ends a step at a time while that lowers the cost, and returns the cost.
    pub fn move_ends(&mut self, judge: &Judge) -> f32 {
        let moves = 2 * MOVES.len() * self.line_count();
        vectorized!(simd => {
            let weights = self.weights(simd);
            let (mut cost, mut next, mut failed, mut made) = (self.cost(judge, weights), 0, 0, 0);
            while failed < moves && made < MOST_MOVES {
                let (mut moved, mut is_held) = (*self, true);
                let line = &mut moved.lines[next / 2 / MOVES.len()];
                let (mode, steps) = (&HDR_MODES[line.mode], &MOVES[next / 2 % MOVES.len()]);
                for (i, field) in line.fields.iter_mut().enumerate() {
                    *field += glam::IVec3::from_slice(&steps[3 * i..]) * [1, -1][next % 2];
                    is_held &= (field.cmpge(mode.least[i]) & field.cmple(mode.most[i])).all();
                }
                let own = if is_held { moved.cost(judge, weights) } else { cost };
                if own < cost {
                    (*self, cost, failed, made) = (moved, own, 0, made + 1);
                } else {
                    (next, failed) = ((next + 1) % moves, failed + 1);
                }
            }
            cost
        })
    }

    /// Moves single indices a step where that lowers the cost, which can mend a block's light.
    pub fn move_indices(&mut self, judge: &Judge) {
        vectorized!(simd => {
            let mut lowest = self.cost(judge, self.weights(simd));
            for at in 0..32 {
                let mut moved = *self;
                moved.indices[at / 2] = moved.indices[at / 2].wrapping_add_signed([-1, 1][at % 2]);
                if usize::from(moved.indices[at / 2]) < SCHEMES[self.scheme].places.len() {
                    let cost = moved.cost(judge, moved.weights(simd));
                    if cost < lowest {
                        (*self, lowest) = (moved, cost);
                    }
                }
            }
        });
    }

    /// Gives each texel the index that costs it least.
    pub fn choose_indices(&mut self, judge: &Judge) {
        let indices = vectorized!(simd => {
            let lines = self.texel_lines(simd);
            let (mut best, mut lowest) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, f32::INFINITY));
            for (index, place) in SCHEMES[self.scheme].places.iter().enumerate() {
                let decoded = decode(lines, rgb!(c => f32x16::splat(simd, f32::from(place[usize::from(c == self.apart)]) / 64.0)));
                let [r, g, b] = rgb!(c => judge.texel_costs(decoded[c], c));
                best = (r + g + b).simd_lt(lowest).select(f32x16::splat(simd, index as f32), best);
                lowest = lowest.min(r + g + b);
            }
            best.to_array()
        });
        self.indices = indices.map(|index| index as u8);
    }
}
