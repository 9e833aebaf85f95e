//! ASTC's integer sequences, whose values have some bits and may have a digit in base 3 or 5 above those.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    /// 1, 3 or 5.
    pub base: u32,
    pub bits: u32,
}

/// From 2 values up to 256.
pub(crate) const RANGES: [Range; 21] = {
    let counts =
        [2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256u32];
    let (mut ranges, mut i) = ([Range { base: 1, bits: 0 }; 21], 0);
    while i < counts.len() {
        let bits = counts[i].trailing_zeros();
        ranges[i] = Range { base: counts[i] >> bits, bits };
        i += 1;
    }
    ranges
};

/// The five digits in base 3 that each byte stands for.
pub(crate) static TRITS: LazyLock<[[u8; 5]; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        let byte = byte as u8;
        let (low, [fourth, fifth]) = match (byte >> 2 & 7, byte >> 5 & 3) {
            (7, _) => (byte >> 5 << 2 | byte & 3, [2, 2]),
            (_, 3) => (byte & 31, [byte >> 7, 2]),
            (_, fourth) => (byte & 31, [fourth, byte >> 7]),
        };
        match (low & 3, low >> 2 & 3) {
            (3, first) => [first.min(2), low >> 4, 2, fourth, fifth],
            (first, 3) => [first, 2, 2, fourth, fifth],
            (first, second) => [first, second, low >> 4, fourth, fifth],
        }
    })
});

/// The three digits in base 5 of seven bits.
fn quints(bits: u8) -> [u8; 5] {
    let (low, third) = match (bits >> 1 & 3, bits >> 5) {
        (3, 0) => return [4, 4, if bits & 1 == 1 { 4 } else { bits >> 3 & 3 }, 0, 0],
        (3, high) => (bits & 0b11001 | (!high & 3) << 1, 4),
        (_, third) => (bits & 31, third),
    };
    if low & 7 == 5 { [low >> 3, 4, third, 0, 0] } else { [low & 7, low >> 3, third, 0, 0] }
}

impl Range {
    /// The digits of a group of values are packed together. So many of those bits follow each value's own.
    pub fn shared_bits(self) -> &'static [u32] {
        match self.base {
            3 => &[2, 2, 1, 2, 1],
            5 => &[3, 2, 2],
            _ => &[0],
        }
    }

    /// The bits that so many values take.
    pub(super) fn length(self, count: usize) -> u32 {
        let shared = self.shared_bits();
        count as u32 * self.bits
            + (count as u32 * shared.iter().sum::<u32>()).div_ceil(shared.len() as u32)
    }

    /// Fills `values` from the lowest bits up.
    pub(super) fn read(self, mut stream: u128, values: &mut [u8]) {
        let mut take = |count: u32| {
            let taken = (stream as u32 & ((1 << count) - 1)) as u8;
            stream >>= count;
            taken
        };
        for group in values.chunks_mut(self.shared_bits().len()) {
            let (mut packed, mut length) = (0, 0);
            for (value, &count) in group.iter_mut().zip(self.shared_bits()) {
                *value = take(self.bits);
                packed |= take(count) << length;
                length += count;
            }
            let digits = match self.base {
                3 => TRITS[usize::from(packed)],
                5 => quints(packed),
                _ => continue,
            };
            group.iter_mut().zip(digits).for_each(|(value, digit)| *value |= digit << self.bits);
        }
    }

    /// From 0 to 255.
    pub(super) fn color(self, value: u8) -> u8 {
        self.spread(value, 8, |high| match (self.base, self.bits) {
            (3, 1) => (204, 0),
            (3, 2) => (93, high * 0b1_0001_0110),
            (3, 3) => (44, high * 0b1000_0101),
            (3, 4) => (22, high << 6 | high),
            (3, 5) => (11, high << 5 | high >> 2),
            (3, _) => (5, high << 4 | high >> 4),
            (_, 1) => (113, 0),
            (_, 2) => (54, high * 0b1_0000_1100),
            (_, 3) => (26, high << 7 | high << 1 | high >> 1),
            (_, 4) => (13, high << 6 | high >> 1),
            _ => (6, high << 5 | high >> 3),
        })
    }

    /// From 0 to 64.
    pub fn weight(self, value: u8) -> u8 {
        if self.bits == 0 {
            return value * (64 / (self.base - 1)) as u8;
        }
        let weight = self.spread(value, 6, |high| match (self.base, self.bits) {
            (3, 1) => (50, 0),
            (3, 2) => (23, high * 0b100_0101),
            (3, _) => (11, high << 5 | high),
            (_, 1) => (28, 0),
            _ => (13, high * 0b100_0010),
        });
        weight + u8::from(weight > 32)
    }

    /// Over `width` bits. Plain bits repeat. With a digit, the lowest bit mirrors the range, and `terms`
    /// gives the digit's step and an offset from the other bits.
    fn spread(self, value: u8, width: u32, terms: impl Fn(u32) -> (u32, u32)) -> u8 {
        let (digit, low) =
            (u32::from(value) >> self.bits, u32::from(value) & ((1 << self.bits) - 1));
        if self.base == 1 {
            let repeats = width.div_ceil(self.bits);
            let repeated = (0..repeats).fold(0, |all, _| all << self.bits | low);
            return (repeated >> (repeats * self.bits - width)) as u8;
        }
        let ((step, offset), mirror) = (terms(low >> 1), (low & 1) * ((2 << width) - 1));
        (mirror & 1 << (width - 1) | ((digit * step + offset) ^ mirror) >> 2) as u8
    }
}
