//! The kinds of block that the encoder writes, and their bits.

use std::ops::Range;
use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use crate::kernels::pack::judge::{half_code, half_value};
use crate::read::astc::hdr_modes::{FREE_MODES, HDR_MODES, HdrLine, SCALED_MODES, SELECTOR};
use crate::read::astc::line_of;
use crate::read::astc::sequence::{self, RANGES, TRITS};
use crate::simd::{rgb, round};

/// One line in any direction, with 12 places on it.
pub(super) const FREE: usize = 0;
/// One line along which only the brightness changes, which leaves room for 24.
pub(super) const SCALED: usize = 1;
/// Two such lines, with 4.
pub(super) const SPLIT: usize = 2;
/// A free line with 3 places, and 3 more for a channel that goes its own way.
pub(super) const DUAL: usize = 3;

pub(super) struct Scheme {
    pub modes: Range<usize>,
    /// The lowest 13 bits of a block.
    pub header: u32,
    /// The number that the format has for such ends.
    pub format: u32,
    pub range: sequence::Range,
    /// For each index, its weight of 64, that of the channel that is apart, and their codes in base 3.
    pub places: Vec<[u8; 3]>,
    /// The index that is nearest to each 128th of a line.
    pub nearest: [u8; 129],
}

/// Each leaves room for ends of whole bytes.
pub(super) static SCHEMES: LazyLock<[Scheme; 4]> = LazyLock::new(|| {
    [
        (FREE_MODES, 0x251, 11, 12),
        (SCALED_MODES, 0x243, 7, 24),
        (SCALED_MODES, 0x842, 7, 4),
        (FREE_MODES, 0x451, 11, 3),
    ]
    .map(|(modes, header, format, count)| {
        let range = *RANGES.iter().find(|it| it.base << it.bits == count).expect("a range");
        let mut places: Vec<_> = match count {
            3 => {
                (0..9).map(|code| [range.weight(code % 3), range.weight(code / 3), code]).collect()
            }
            _ => (0..count as u8)
                .map(|code| [range.weight(code), range.weight(code), code])
                .collect(),
        };
        places.sort_unstable();
        let nearest = std::array::from_fn(|at| {
            let distance =
                |&index: &u8| (2 * usize::from(places[usize::from(index)][0])).abs_diff(at);
            (0..count as u8).min_by_key(distance).unwrap_or(0)
        });
        Scheme { modes, header, format, range, places, nearest }
    })
});

/// The byte for five digits in base 3, the first of which is the lowest. Of several, it is the least, which
/// has no bits past a short group.
pub(super) static TRIT_BYTES: LazyLock<[u8; 243]> = LazyLock::new(|| {
    let mut bytes = [0; 243];
    for (byte, digits) in (0..=255).zip(*TRITS).rev() {
        bytes[digits.iter().rev().fold(0, |sum, &digit| 3 * sum + usize::from(digit))] = byte;
    }
    bytes
});

/// Which texels are on the second line, and the seed that says so.
#[derive(Clone, Copy, Default)]
pub(super) struct Split {
    pub mask: u16,
    pub seed: u16,
}

/// Each way to split a block, once.
pub(super) static SPLITS: LazyLock<Vec<Split>> = LazyLock::new(|| {
    let mask =
        |seed: u16| (0..16).map(|texel| (line_of(seed.into(), 2, texel) as u16) << texel).sum();
    let mut splits = Vec::from_iter((0..1024).map(|seed| Split { mask: mask(seed), seed }));
    let either_way = |split: &Split| split.mask.min(!split.mask);
    splits.sort_by_key(either_way);
    splits.dedup_by_key(|split| either_way(split));
    splits.retain(|split| either_way(split) != 0);
    splits
});

#[derive(Clone, Copy, Default)]
pub(super) struct AstcBlock {
    pub scheme: usize,
    pub split: Split,
    /// The channel that has weights of its own, if the scheme has such.
    pub apart: usize,
    pub lines: [HdrLine; 2],
    pub indices: [u8; 16],
}

impl AstcBlock {
    #[inline(always)]
    pub fn line_count(&self) -> usize {
        1 + usize::from(self.scheme == SPLIT)
    }

    #[inline(always)]
    pub fn on_second<S: Simd>(&self, simd: S) -> mask32x16<S> {
        let bits = u32x16::load_array(simd, std::array::from_fn(|texel| 1 << texel));
        (bits & u32::from(self.split.mask)).simd_ne(0)
    }

    /// How far along its line each channel of each texel lies.
    #[inline(always)]
    pub fn weights<S: Simd>(&self, simd: S) -> [f32x16<S>; 3] {
        let places = &SCHEMES[self.scheme].places;
        let own = self.indices.map(|index| places[usize::from(index)]);
        let shared = f32x16::load_array(simd, own.map(|place| place[0].into())) * (1.0 / 64.0);
        let mut weights = [shared; 3];
        if self.scheme == DUAL {
            weights[self.apart] =
                f32x16::load_array(simd, own.map(|place| place[1].into())) * (1.0 / 64.0);
        }
        weights
    }

    /// The dark end of each texel's line, and the way from there to the bright one.
    #[inline(always)]
    pub fn texel_lines<S: Simd>(&self, simd: S) -> [[f32x16<S>; 3]; 2] {
        let of_line = |line: &HdrLine| line.ends(&HDR_MODES[line.mode]).map(|end| end.as_vec3());
        let ([dark, bright], on_second) = (of_line(&self.lines[0]), self.on_second(simd));
        let [other_dark, other_bright] =
            if self.scheme == SPLIT { of_line(&self.lines[1]) } else { [dark, bright] };
        macro_rules! own {
            ($first:expr, $second:expr) => {
                rgb!(c => on_second.select(f32x16::splat(simd, $second[c]), f32x16::splat(simd, $first[c])))
            };
        }
        [own!(dark, other_dark), own!(bright - dark, other_bright - other_dark)]
    }

    pub fn to_bytes(self) -> [u8; 16] {
        let Scheme { header, format, range, places, .. } = &SCHEMES[self.scheme];
        let (mut bits, mut length) = match self.scheme {
            SPLIT => (u128::from(header | u32::from(self.split.seed) << 13 | format << 25), 29),
            _ => (u128::from(header | format << 13), 17),
        };
        for line in &self.lines[..self.line_count()] {
            let (mode, mut codes) = (&HDR_MODES[line.mode], [0; 7]);
            line.fields[0].write_to_slice(&mut codes);
            line.fields[1].write_to_slice(&mut codes[3..]);
            codes[SELECTOR] = (mode.selectors[0] + line.strongest as u8 * mode.selectors[1]).into();
            let bit = |&[field, bit]: &[u8; 2]| (codes[usize::from(field)] >> bit & 1) as u64;
            bits |= u128::from(mode.layout.iter().rev().fold(0, |all, at| all << 1 | bit(at)))
                << length;
            length += mode.layout.len();
        }
        let (own, mut weights) = (self.indices.map(|index| places[usize::from(index)][2]), 0u128);
        let pairs = own.map(|code| [code % 3, code / 3]);
        let codes = if self.scheme == DUAL { pairs.as_flattened() } else { &own };
        if self.scheme == DUAL {
            // Just below the 52 bits of the weights.
            bits |= (self.apart as u128) << 74;
        }
        length = 0;
        for group in codes.chunks(range.shared_bits().len()) {
            let digits =
                group.iter().rev().fold(0, |sum, &code| 3 * sum + usize::from(code >> range.bits));
            let mut shared = u32::from(TRIT_BYTES[digits]);
            for (&code, &count) in group.iter().zip(range.shared_bits()) {
                let own =
                    u32::from(code) % (1 << range.bits) + ((shared % (1 << count)) << range.bits);
                weights |= u128::from(own) << length;
                (shared, length) = (shared >> count, length + (range.bits + count) as usize);
            }
        }
        (bits | weights.reverse_bits()).to_le_bytes()
    }
}

/// Exactly as a GPU decodes some weights on the lines of [`AstcBlock::texel_lines`], as each step is exact in
/// a float. Each `round` with an offset is a floor.
#[inline(always)]
pub(super) fn decode<S: Simd>(
    [darks, spans]: [[f32x16<S>; 3]; 2],
    weights: [f32x16<S>; 3],
) -> [f32x16<S>; 3] {
    rgb!(c => {
        let level = round((darks[c] + spans[c] * weights[c]) * 16.0 + 0.125);
        let exponent = round(level * (1.0 / 2048.0) - 2047.0 / 4096.0);
        let part = level - exponent * 2048.0;
        let bent = (part * 3.0).max(part * 4.0 - 512.0).max(part * 5.0 - 2048.0);
        half_value((exponent * 1024.0 + round(bent * 0.125 - 0.4375)).min(31743.0))
    })
}

/// The middle of the levels that decode to the half float nearest to a value from 0 to 65504.
#[inline(always)]
pub(super) fn level_of<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    // A zero may have a sign.
    let code = half_code(value.abs());
    let exponent = round(code * (1.0 / 1024.0) - 1023.0 / 2048.0);
    let bent = (code - exponent * 1024.0) * 8.0 + 3.5;
    let part = (bent * (1.0 / 3.0)).min((bent + 512.0) * 0.25).min((bent + 2048.0) * 0.2);
    exponent * 128.0 + part * (1.0 / 16.0)
}

#[test]
fn every_mode_decodes_as_it_was_meant() {
    let mut random = fastrand::Rng::with_seed(1);
    for scheme in [FREE, SCALED, SPLIT, DUAL].repeat(2000) {
        let mut line = || {
            let mode = random.usize(SCHEMES[scheme].modes.clone());
            let own = &HDR_MODES[mode];
            let fields = [0, 1]
                .map(|i| [0, 1, 2].map(|c| random.i32(own.least[i][c]..=own.most[i][c])).into());
            HdrLine {
                mode,
                strongest: if own.selectors[1] == 0 { 0 } else { random.usize(..3) },
                fields,
            }
        };
        let lines = [line(), line()];
        let split =
            if scheme == SPLIT { SPLITS[random.usize(..SPLITS.len())] } else { Split::default() };
        let indices = [(); 16].map(|()| random.u8(..SCHEMES[scheme].places.len() as u8));
        let block = AstcBlock { scheme, split, apart: random.usize(..3), lines, indices };
        let meant = crate::simd::vectorized!(simd => decode(block.texel_lines(simd), block.weights(simd)).map(|it| it.to_array()));
        let read = crate::read::astc::decode(&block.to_bytes());
        assert_eq!(
            meant,
            [0, 1, 2].map(|c| read.map(|texel| half::f16::from_bits(texel[c]).to_f32()))
        );
    }
}
