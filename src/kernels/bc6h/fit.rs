//! Fits lines to the levels of sixteen blocks, one in each lane, by least squares. Levels are close to
//! logarithms, so each texel's relative error counts alike.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use super::block::{CodedBlock, HIGHEST_LEVEL, MODES, last_index, weight_of};
use super::moments::{Levels, Moments, Rgb, dot};
use super::partitions::Partition;
use crate::simd::{rgb, round, vectorized};

/// A finer mode is worth pulling the ends in to this share of their spread.
pub(super) const KEPT_SPREAD: f32 = 0.9;

/// The best that each lane has found.
pub(super) struct Fits {
    /// The sum of the levels' squared errors.
    errors: [f32; 16],
    partitions: [Partition; 16],
    modes: [f32; 16],
    codes: [[[f32; 16]; 3]; 4],
    indices: [[f32; 16]; 16],
}

impl Fits {
    pub const NONE: Self = Self {
        errors: [f32::INFINITY; 16],
        partitions: [Partition::NONE; 16],
        modes: [0.0; 16],
        codes: [[[0.0; 16]; 3]; 4],
        indices: [[0.0; 16]; 16],
    };

    #[inline(always)]
    pub fn block(&self, lane: usize) -> CodedBlock {
        let (mode, partition) = (self.modes[lane] as usize, self.partitions[lane]);
        let mut block = CodedBlock { mode, partition, ends: [[0; 4]; 3], indices: [0.0; 16] };
        for at in 0..12 {
            block.ends[at / 4][at % 4] = self.codes[at % 4][at / 4][lane] as i32;
        }
        for (index, lanes) in block.indices.iter_mut().zip(&self.indices) {
            *index = lanes[lane];
        }
        block
    }

    /// Tries partitions that all have `LINES` lines. Each line starts `stretch` longer at its bright end
    /// than its texels, and each round after the first fits it to the last one's indices.
    pub fn consider<const LINES: usize>(
        &mut self,
        levels: &Levels,
        partitions: &[Partition; 16],
        stretch: [f32; 16],
        rounds: u32,
    ) {
        vectorized!(simd => {
            let lines = Lines::<_, LINES>::new(simd, levels, partitions);
            let mut ends = lines.along_main_axes(f32x16::load_array(simd, stretch));
            for _ in 0..rounds {
                let coded = lines.quantise(lines.anchored(ends));
                let indices = lines.nearest_indices(&coded);
                let error;
                (error, ends) = lines.error_and_better_ends(&coded, &indices);
                let is_better = error.simd_lt(f32x16::load_array(simd, self.errors));
                keep(is_better, error, &mut self.errors);
                keep(is_better, coded.mode, &mut self.modes);
                for (&code, kept) in coded.codes.as_flattened().iter().zip(self.codes.as_flattened_mut()) {
                    keep(is_better, code, kept);
                }
                for (&index, kept) in indices.iter().zip(&mut self.indices) {
                    keep(is_better, index, kept);
                }
                let lanes = is_better.to_bitmask();
                for (lane, kept) in self.partitions.iter_mut().enumerate() {
                    *kept = if lanes >> lane & 1 == 1 { partitions[lane] } else { *kept };
                }
            }
        });
    }
}

#[inline(always)]
fn keep<S: Simd>(is_better: mask32x16<S>, new: f32x16<S>, kept: &mut [f32; 16]) {
    *kept = is_better.select(new, f32x16::load_array(new.simd, *kept)).to_array();
}

/// The first line's two ends and then the second's, measured from the mean of the block.
type Ends<S> = [Rgb<S>; 4];

struct CodedEnds<S: Simd> {
    mode: f32x16<S>,
    codes: [Rgb<S>; 4],
    /// What the codes stand for.
    ends: Ends<S>,
}

struct Lines<S: Simd, const LINES: usize> {
    zero: f32x16<S>,
    mean: Rgb<S>,
    /// From that mean.
    texels: [Rgb<S>; 16],
    on_second: [mask32x16<S>; 16],
    anchor: u32x16<S>,
    moments: [Moments<S>; 2],
}

impl<S: Simd, const LINES: usize> Lines<S, LINES> {
    #[inline(always)]
    fn new(simd: S, levels: &Levels, partitions: &[Partition; 16]) -> Self {
        let ((terms, mean), zero) = (Moments::of_texels(simd, levels), f32x16::splat(simd, 0.0));
        let masks = u32x16::load_array(simd, partitions.map(|partition| partition.mask().into()));
        let anchor =
            u32x16::load_array(simd, partitions.map(|partition| partition.anchor() as u32));
        let (mut texels, mut on_second) = ([mean; 16], [mask32x16::splat(simd, false); 16]);
        let mut second = Moments([zero; 10]);
        for (texel, term) in terms.iter().enumerate() {
            texels[texel] = term.totals();
            if LINES == 2 {
                on_second[texel] = (masks & (1 << texel)).simd_ne(0);
                for (sum, &term) in second.0.iter_mut().zip(&term.0) {
                    *sum += on_second[texel].select(term, zero);
                }
            }
        }
        let moments = [Moments::sum(&terms, u16::MAX).without(&second), second];
        Self { zero, mean, texels, on_second, anchor, moments }
    }

    /// The value of the texel's own line.
    #[inline(always)]
    fn own(&self, texel: usize, first: f32x16<S>, second: f32x16<S>) -> f32x16<S> {
        if LINES == 1 { first } else { self.on_second[texel].select(second, first) }
    }

    /// The span of each line's texels along the direction in which they vary most.
    #[inline(always)]
    fn along_main_axes(&self, stretch: f32x16<S>) -> Ends<S> {
        let mut ends = [[self.zero; 3]; 4];
        for line in 0..LINES {
            let (mean, axis) =
                (self.moments[line].mean(), main_axis(self.moments[line].covariance()));
            let middle = dot(mean, axis);
            let (mut dark, mut bright) = (self.zero, self.zero);
            for texel in 0..16 {
                let mut of_lines = [self.zero; 2];
                of_lines[line] = dot(self.texels[texel], axis) - middle;
                let along = self.own(texel, of_lines[0], of_lines[1]);
                (dark, bright) = (dark.min(along), bright.max(along));
            }
            bright += (bright - dark) * stretch;
            ends[2 * line] = rgb!(c => mean[c] + axis[c] * dark);
            ends[2 * line + 1] = rgb!(c => mean[c] + axis[c] * bright);
        }
        ends
    }

    /// The same lines, each from the end that its anchor is nearer to.
    #[inline(always)]
    fn anchored(&self, mut ends: Ends<S>) -> Ends<S> {
        let (is_2, is_8, texels) = (self.anchor.simd_eq(2), self.anchor.simd_eq(8), &self.texels);
        let anchors = [
            texels[0],
            rgb!(c => is_2.select(texels[2][c], is_8.select(texels[8][c], texels[15][c]))),
        ];
        for line in 0..LINES {
            let (from, to, anchor) = (ends[2 * line], ends[2 * line + 1], anchors[line]);
            let past_middle =
                dot(rgb!(c => anchor[c] * 2.0 - from[c] - to[c]), rgb!(c => to[c] - from[c]));
            let swaps = past_middle.simd_gt(0.0);
            ends[2 * line] = rgb!(c => swaps.select(to[c], from[c]));
            ends[2 * line + 1] = rgb!(c => swaps.select(from[c], to[c]));
        }
        ends
    }

    /// The nearest ends in the finest mode that holds nearly all of their spread.
    #[inline(always)]
    fn quantise(&self, mut ends: Ends<S>) -> CodedEnds<S> {
        let (zero, mut spread) = (self.zero, [self.zero; 3]);
        for end in 0..2 * LINES {
            ends[end] = rgb!(c => (ends[end][c] + self.mean[c]).max(0.0).min(HIGHEST_LEVEL));
            spread = rgb!(c => spread[c].max((ends[end][c] - ends[0][c]).abs() * KEPT_SPREAD));
        }
        let (mut mode, mut step, mut reach) = (zero, zero, [zero; 3]);
        // The widest mode holds everything.
        for number in if LINES == 1 { 0..4 } else { 4..14 }.rev() {
            let own_step = (1 << (16 - MODES[number].bits)) as f32;
            let own_reach = rgb!(c => MODES[number].reach(c) as f32);
            let [r, g, b] = rgb!(c => spread[c].simd_le((own_reach[c] - 0.5) * own_step));
            let holds = r & g & b;
            mode = holds.select(zero + number as f32, mode);
            step = holds.select(zero + own_step, step);
            reach = rgb!(c => holds.select(zero + own_reach[c], reach[c]));
        }
        let (per_level, mut codes) = (step.recip(), ends);
        let top = per_level * 65536.0 - 1.0;
        for at in 0..6 * LINES {
            let (end, c) = (at / 3, at % 3);
            // As `CodedBlock` has it, the first and the last code stand for the ends of the range.
            let place = ends[end][c] * per_level;
            let inner = round(place - 0.5).max(1.0).min(top - 1.0);
            let mut code =
                place.simd_lt(0.75).select(zero, place.simd_gt(top + 0.25).select(top, inner));
            if end > 0 {
                code = code.max(codes[0][c] - reach[c]).min(codes[0][c] + reach[c] - 1.0);
            }
            let level = code.simd_eq(top).select(zero + HIGHEST_LEVEL, (code + 0.5) * step);
            (codes[end][c], ends[end][c]) =
                (code, code.simd_eq(0.0).select(zero, level) - self.mean[c]);
        }
        CodedEnds { mode, codes, ends }
    }

    #[inline(always)]
    fn nearest_indices(&self, CodedEnds { ends, .. }: &CodedEnds<S>) -> [f32x16<S>; 16] {
        let (last, mut indices) = (self.zero + last_index(LINES), [self.zero; 16]);
        let (mut axes, mut starts) = ([[self.zero; 3]; 2], [self.zero; 2]);
        for line in 0..LINES {
            let span = rgb!(c => ends[2 * line + 1][c] - ends[2 * line][c]);
            let scale = last / dot(span, span).max(1.0);
            axes[line] = rgb!(c => span[c] * scale);
            starts[line] = dot(ends[2 * line], axes[line]);
        }
        for (texel, index) in indices.iter_mut().enumerate() {
            let axis = rgb!(c => self.own(texel, axes[0][c], axes[1][c]));
            let along = dot(self.texels[texel], axis) - self.own(texel, starts[0], starts[1]);
            *index = round(along.max(0.0).min(last));
        }
        let highest_of_anchor = (last - 1.0) * 0.5;
        indices[0] = indices[0].min(highest_of_anchor);
        for texel in [2, 8, 15] {
            let is_anchor = self.anchor.simd_eq(texel as u32);
            indices[texel] =
                is_anchor.select(indices[texel].min(highest_of_anchor), indices[texel]);
        }
        indices
    }

    /// The better ends are the regression of each channel on the texels' weights, at 0 and at 1.
    #[inline(always)]
    fn error_and_better_ends(
        &self,
        coded: &CodedEnds<S>,
        indices: &[f32x16<S>; 16],
    ) -> (f32x16<S>, Ends<S>) {
        let (zero, mut ends) = (self.zero, coded.ends);
        let spans = [rgb!(c => ends[1][c] - ends[0][c]), rgb!(c => ends[3][c] - ends[2][c])];
        // For each line, the sums of w, w² and w times each channel.
        let (mut error, mut sums) = (zero, [[zero; 5]; 2]);
        for (texel, &[r, g, b]) in self.texels.iter().enumerate() {
            let w = weight_of(indices[texel], LINES);
            let off = rgb!(c => self.own(texel, ends[0][c], ends[2][c]) + self.own(texel, spans[0][c], spans[1][c]) * w - [r, g, b][c]);
            error += dot(off, off);
            for (at, term) in [w, w * w, w * r, w * g, w * b].into_iter().enumerate() {
                sums[0][at] = self.own(texel, sums[0][at] + term, sums[0][at]);
                sums[1][at] = self.own(texel, sums[1][at], sums[1][at] + term);
            }
        }
        for line in 0..LINES {
            let ([weights, squares, products @ ..], mean) = (sums[line], self.moments[line].mean());
            let middle = weights / self.moments[line].count();
            let variance = squares - weights * middle;
            let scale = variance.simd_gt(1e-3).select(variance.recip(), zero);
            let slope = rgb!(c => (products[c] - weights * mean[c]) * scale);
            ends[2 * line] = rgb!(c => mean[c] - slope[c] * middle);
            ends[2 * line + 1] = rgb!(c => ends[2 * line][c] + slope[c]);
        }
        (error, ends)
    }
}

/// A unit vector toward the brighter side. Powers of the covariance turn its largest column that way.
#[inline(always)]
fn main_axis<S: Simd>([r, g, b]: [Rgb<S>; 3]) -> Rgb<S> {
    let scale = (r[0].abs() + g[1].abs() + b[2].abs() + 1.0).recip();
    let (is_red, is_green) = (r[0].simd_ge(g[1].max(b[2])), g[1].simd_ge(b[2]));
    let mut axis = rgb!(c => is_red.select(r[c], is_green.select(g[c], b[c])) * scale);
    for _ in 0..4 {
        axis = [dot(r, axis) * scale, dot(g, axis) * scale, dot(b, axis) * scale];
    }
    let scale = dot(axis, axis).max(1e-20).sqrt().recip();
    let scale = (axis[0] + axis[1] + axis[2]).simd_lt(0.0).select(-scale, scale);
    rgb!(c => axis[c] * scale)
}
