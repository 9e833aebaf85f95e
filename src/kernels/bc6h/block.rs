//! A block as the format has it: a mode, the ends of one or two lines, and an index for each texel.

use std::sync::LazyLock;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::partitions::Partition;
use crate::kernels::pack::judge::{half_code, half_value};
use crate::simd::round;

/// The ends and the values between them are levels: the bits of a half float times 64/31.
pub(super) const HIGHEST_LEVEL: f32 = 65535.0;

pub(super) struct Mode {
    /// Of the first end.
    pub bits: u32,
    /// Of each channel of the other ends, which are differences from the first unless they have all `bits`.
    pub other_bits: [u32; 3],
    pub code: u8,
    /// The header from its lowest bit up. A field is a channel, an end, a dot, and a bit or a range of them.
    layout: &'static str,
}

const fn mode(bits: u32, other_bits: [u32; 3], code: u8, layout: &'static str) -> Mode {
    Mode { bits, other_bits, code, layout }
}

/// The first four have one line, and the rest two. Each kind runs
/// from the finest to the widest.
#[rustfmt::skip]
pub(super) static MODES: [Mode; 14] = [
    mode(16, [4; 3], 15, "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.15-10 g1.0-3 g0.15-10 b1.0-3 b0.15-10"),
    mode(12, [8; 3], 11, "r0.0-9 g0.0-9 b0.0-9 r1.0-7 r0.11-10 g1.0-7 g0.11-10 b1.0-7 b0.11-10"),
    mode(11, [9; 3], 7, "r0.0-9 g0.0-9 b0.0-9 r1.0-8 r0.10 g1.0-8 g0.10 b1.0-8 b0.10"),
    mode(10, [10; 3], 3, "r0.0-9 g0.0-9 b0.0-9 r1.0-9 g1.0-9 b1.0-9"),
    mode(11, [5, 4, 4], 2, "r0.0-9 g0.0-9 b0.0-9 r1.0-4 r0.10 g2.0-3 g1.0-3 g0.10 b3.0 g3.0-3 b1.0-3 \
        b0.10 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"),
    mode(11, [4, 5, 4], 6, "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.10 g3.4 g2.0-3 g1.0-4 g0.10 g3.0-3 b1.0-3 \
        b0.10 b3.1 b2.0-3 r2.0-3 b3.0 b3.2 r3.0-3 g2.4 b3.3"),
    mode(11, [4, 4, 5], 10, "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.10 b2.4 g2.0-3 g1.0-3 g0.10 b3.0 g3.0-3 \
        b1.0-4 b0.10 b2.0-3 r2.0-3 b3.1-2 r3.0-3 b3.4-3"),
    mode(10, [5; 3], 0, "g2.4 b2.4 b3.4 r0.0-9 g0.0-9 b0.0-9 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 \
        b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"),
    mode(9, [5; 3], 14, "r0.0-8 b2.4 g0.0-8 g2.4 b0.0-8 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 \
        b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"),
    mode(8, [6, 5, 5], 18, "r0.0-7 g3.4 b2.4 g0.0-7 b3.2 g2.4 b0.0-7 b3.3-4 r1.0-5 g2.0-3 g1.0-4 b3.0 \
        g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-5 r3.0-5"),
    mode(8, [5, 6, 5], 22, "r0.0-7 b3.0 b2.4 g0.0-7 g2.5-4 b0.0-7 g3.5 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-5 \
        g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"),
    mode(8, [5, 5, 6], 26, "r0.0-7 b3.1 b2.4 g0.0-7 b2.5 g2.4 b0.0-7 b3.5-4 r1.0-4 g3.4 g2.0-3 g1.0-4 \
        b3.0 g3.0-3 b1.0-5 b2.0-3 r2.0-4 b3.2 r3.0-4 b3.3"),
    mode(7, [6; 3], 1, "g2.5 g3.4-5 r0.0-6 b3.0-1 b2.4 g0.0-6 b2.5 b3.2 g2.4 b0.0-6 b3.3 b3.5-4 r1.0-5 \
        g2.0-3 g1.0-5 g3.0-3 b1.0-5 b2.0-3 r2.0-5 r3.0-5"),
    mode(6, [6; 3], 30, "r0.0-5 g3.4 b3.0-1 b2.4 g0.0-5 g2.5 b2.5 b3.2 g2.4 b0.0-5 g3.5 b3.3 b3.5-4 \
        r1.0-5 g2.0-3 g1.0-5 g3.0-3 b1.0-5 b2.0-3 r2.0-5 r3.0-5"),
];

/// Some bits of one channel of one end, which lie in rising order.
pub(super) struct BitRun {
    pub end: usize,
    pub channel: usize,
    pub first: u32,
    pub count: u32,
}

pub(super) static LAYOUTS: LazyLock<[Vec<BitRun>; 14]> = LazyLock::new(|| {
    let runs = |field: &str| {
        let number = |text: &str| text.parse::<u32>().expect("the table has numbers there");
        let (end, channel) =
            (number(&field[1..2]) as usize, "rgb".find(&field[..1]).expect("a channel"));
        let (from, to) = field[3..].split_once('-').unwrap_or((&field[3..], &field[3..]));
        let run = |first, count| BitRun { end, channel, first, count };
        match (number(from), number(to)) {
            (from, to) if from <= to => vec![run(from, to - from + 1)],
            (from, to) => (to..=from).rev().map(|bit| run(bit, 1)).collect(),
        }
    };
    MODES.each_ref().map(|mode| mode.layout.split_whitespace().flat_map(runs).collect())
});

impl Mode {
    #[inline(always)]
    fn top(&self) -> i32 {
        (1 << self.bits) - 1
    }

    /// Another end may lie this many codes below the first, and one less above it.
    #[inline(always)]
    pub fn reach(&self, channel: usize) -> i32 {
        let bits = self.other_bits[channel];
        if bits == self.bits { 1 << bits } else { 1 << (bits - 1) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct CodedBlock {
    pub mode: usize,
    pub partition: Partition,
    /// For each channel, the codes of the first line's two ends and of the second's.
    pub ends: [[i32; 4]; 3],
    /// Whole numbers.
    pub indices: [f32; 16],
}

impl CodedBlock {
    /// Whether the mode can hold these ends of a channel.
    #[inline(always)]
    pub fn holds(&self, channel: usize, ends: [i32; 4]) -> bool {
        let (reach, top) = (MODES[self.mode].reach(channel), MODES[self.mode].top());
        let fits =
            |end: &i32| (0..=top).contains(end) && (-reach..reach).contains(&(end - ends[0]));
        ends[..2 * self.partition.lines()].iter().all(fits)
    }

    /// The first and the last code stand for the ends of the range, and the rest for their middles.
    #[inline(always)]
    fn level(&self, code: i32) -> f32 {
        match code {
            0 => 0.0,
            _ if code == MODES[self.mode].top() => HIGHEST_LEVEL,
            _ => (((code as u32) << 16 | 0x8000) >> MODES[self.mode].bits) as f32,
        }
    }

    /// How far along its line each texel lies.
    #[inline(always)]
    pub fn weights<S: Simd>(&self, simd: S) -> f32x16<S> {
        weight_of(f32x16::load_array(simd, self.indices), self.partition.lines())
    }

    /// The channel that has these ends, exactly as a GPU decodes it.
    #[inline(always)]
    pub fn decode<S: Simd>(&self, [a, b, c, d]: [i32; 4], weights: f32x16<S>) -> f32x16<S> {
        let simd = weights.simd;
        let on_second = self.partition.on_second(simd);
        let from = on_second
            .select(f32x16::splat(simd, self.level(c)), f32x16::splat(simd, self.level(a)));
        let to = on_second
            .select(f32x16::splat(simd, self.level(d)), f32x16::splat(simd, self.level(b)));
        // Each step is exact in a float.
        let level = round(from + (to - from) * weights + 1.0 / 128.0);
        half_value(round(level * (31.0 / 64.0) - 63.0 / 128.0))
    }

    pub fn to_bytes(self) -> [u8; 16] {
        let (mode, mut bits, mut length) = (&MODES[self.mode], 0u128, 0);
        let mut push = |value: u64, count: u32| {
            bits |= u128::from(value & ((1 << count) - 1)) << length;
            length += count;
        };
        push(mode.code.into(), if mode.code < 2 { 2 } else { 5 });
        let mut stored = self.ends;
        for [first, others @ ..] in stored.iter_mut().filter(|_| mode.other_bits[0] < mode.bits) {
            others.iter_mut().for_each(|end| *end -= *first);
        }
        for &BitRun { end, channel, first, count } in &LAYOUTS[self.mode] {
            push((stored[channel][end] >> first) as u64, count);
        }
        self.partition.number().into_iter().for_each(|number| push(number as u64, 5));
        let (mut indices, mut count) = (0, 0);
        for (texel, index) in self.indices.into_iter().enumerate() {
            indices |= u64::from(index as u8) << count;
            count += self.partition.index_bits(texel);
        }
        push(indices, count);
        bits.to_le_bytes()
    }
}

/// The index of a line's second end, in a block of so many lines.
#[inline(always)]
pub(super) fn last_index(lines: usize) -> f32 {
    if lines == 1 { 15.0 } else { 7.0 }
}

/// The format gives an index's place on its line in 64ths.
#[inline(always)]
pub(super) fn weight_of<S: Simd>(index: f32x16<S>, lines: usize) -> f32x16<S> {
    round(index * (64.0 / last_index(lines))) * (1.0 / 64.0)
}

/// The middle of the levels that decode to the half float nearest to a value from 0 to 65504.
#[inline(always)]
pub(super) fn level_of<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    half_code(value) * (64.0 / 31.0) + 1.0
}

#[test]
fn every_mode_decodes_as_another_decoder_has_it() {
    let mut random = fastrand::Rng::with_seed(1);
    for mode in (0..14).cycle().take(14 * 400) {
        let partition = if mode < 4 { Partition::NONE } else { Partition::new(random.usize(..32)) };
        let indices =
            std::array::from_fn(|texel| random.u8(..1 << partition.index_bits(texel)).into());
        let top = MODES[mode].top();
        let ends = [0, 1, 2].map(|channel| {
            let (first, reach) =
                (random.i32(-top / 8..top + top / 8).clamp(0, top), MODES[mode].reach(channel));
            [0, 1, 1, 1].map(|moves| (first + moves * random.i32(-reach..reach)).clamp(0, top))
        });
        let (block, mut expected) = (CodedBlock { mode, partition, ends, indices }, [[0.0; 3]; 16]);
        bcdec_rs::bc6h_float(&block.to_bytes(), expected.as_flattened_mut(), 4 * 3, false);
        for (channel, ends) in ends.into_iter().enumerate() {
            let found = crate::simd::vectorized!(simd => block.decode(ends, block.weights(simd)).to_array());
            assert!(block.holds(channel, ends));
            assert_eq!(found, expected.map(|texel| texel[channel]), "mode {mode}");
        }
    }
}
