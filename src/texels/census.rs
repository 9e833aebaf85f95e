//! What is in a map's texels that a kernel should not meet: NaN, infinity, or extreme sizes.

use std::collections::BTreeMap;
use std::ops::{BitAnd, Not};

use half::f16;

use super::{Band, Samples};
use crate::simd::vectorized;

/// Counts are of the texels that have such a value in any channel.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    pub nan: u64,
    pub infinite: u64,
    pub negative: u64,
    /// The largest finite sample, or 0. For RGBE under 2¹⁵ it is only within a stop.
    pub peak: f32,
    /// The size of the lowest finite negative sample, or 0.
    pub depth: f32,
    /// For each row with NaN or infinite texels, a bit for each of its columns.
    marks: BTreeMap<u32, Vec<u64>>,
}

impl Census {
    pub fn of(band: &Band<'_>) -> Self {
        match band.samples {
            Samples::Rgbe(bytes) => Self { peak: rgbe_peak(band, bytes), ..Self::default() },
            Samples::Half(bits) => vectorized!(_ => Self::of_floats(band, bits)),
            Samples::Float(floats) | Samples::FloatAlpha(floats) => {
                vectorized!(_ => Self::of_floats::<u32>(band, bytemuck::cast_slice(floats)))
            }
        }
    }

    pub fn add(&mut self, other: Self) {
        self.nan += other.nan;
        self.infinite += other.infinite;
        self.negative += other.negative;
        self.peak = self.peak.max(other.peak);
        self.depth = self.depth.max(other.depth);
        self.marks.extend(other.marks);
    }

    /// The number of texels that are NaN or infinite.
    pub fn bad(&self) -> u64 {
        self.marks.values().flatten().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The column and row of the first of those.
    pub fn first_bad(&self) -> Option<(u32, u32)> {
        let (&y, words) = self.marks.first_key_value()?;
        let word = words.iter().position(|&word| word != 0)?;
        Some((64 * word as u32 + words[word].trailing_zeros(), y))
    }

    pub fn has_bad_in_row(&self, y: u32) -> bool {
        self.marks.contains_key(&y)
    }

    /// Tells whether a row's texel is NaN or infinite, from its column.
    pub fn bad_in_row(&self, y: u32) -> impl Fn(u32) -> bool {
        let words = self.marks.get(&y).map_or(&[][..], Vec::as_slice);
        |x| words.get(x as usize / 64).is_some_and(|word| word >> (x % 64) & 1 == 1)
    }

    /// Whether the brightest channel stops at about the largest half float, in whatever format it
    /// is stored now.
    pub fn stops_at_half_limit(&self) -> bool {
        (64000.0..=65536.0).contains(&self.peak)
    }

    #[inline(always)]
    fn of_floats<T: FloatBits>(band: &Band<'_>, bits: &[T]) -> Self {
        // The sign is the top bit, so a negative value's bits are above infinity's too.
        let highest = highest(band, bits, 0..3);
        if highest < T::INFINITY {
            return Self { peak: highest.widen(), ..Self::default() };
        }
        let mut census = Self::default();
        for y in band.row_range() {
            let row = [0, 1, 2].map(|plane| &bits[band.indices(plane, y, 0..band.width)]);
            census.count_row(row, y);
        }
        census
    }

    #[inline(always)]
    fn count_row<T: FloatBits>(&mut self, [red, green, blue]: [&[T]; 3], y: u32) {
        let texels = || red.iter().zip(green).zip(blue).map(|((&r, &g), &b)| [r, g, b]);
        let (mut nan, mut infinite, mut negative, mut peak) = (0u32, 0u32, 0u32, T::default());
        let mut depth = T::default();
        for [r, g, b] in texels() {
            let is_nan = |bits: T| bits & !T::SIGN > T::INFINITY;
            let is_infinite = |bits: T| bits & !T::SIGN == T::INFINITY;
            let is_negative = |bits: T| (bits > T::SIGN) & bits.is_finite();
            let size = |bits: T| if bits < T::INFINITY { bits } else { T::default() };
            let below = |bits: T| if is_negative(bits) { bits & !T::SIGN } else { T::default() };
            nan += u32::from(is_nan(r) | is_nan(g) | is_nan(b));
            infinite += u32::from(is_infinite(r) | is_infinite(g) | is_infinite(b));
            negative += u32::from(is_negative(r) | is_negative(g) | is_negative(b));
            peak = peak.max(size(r)).max(size(g)).max(size(b));
            depth = depth.max(below(r)).max(below(g)).max(below(b));
        }
        self.nan += u64::from(nan);
        self.infinite += u64::from(infinite);
        self.negative += u64::from(negative);
        self.peak = self.peak.max(peak.widen());
        self.depth = self.depth.max(depth.widen());
        if nan + infinite > 0 {
            let mut words = vec![0; red.len().div_ceil(64)];
            for (x, texel) in texels().enumerate() {
                words[x / 64] |= u64::from(!texel.into_iter().all(T::is_finite)) << (x % 64);
            }
            self.marks.insert(y, words);
        }
    }
}

#[inline(always)]
fn highest<T: Copy + Default + Ord>(
    band: &Band<'_>,
    samples: &[T],
    planes: std::ops::Range<usize>,
) -> T {
    let mut highest = T::default();
    for y in band.row_range() {
        for plane in planes.clone() {
            for &sample in &samples[band.indices(plane, y, 0..band.width)] {
                highest = highest.max(sample);
            }
        }
    }
    highest
}

/// Mantissas are read only in the few bands where they could show a clipped sun.
fn rgbe_peak(band: &Band<'_>, bytes: &[u8]) -> f32 {
    const NEAR_HALF_LIMIT: std::ops::RangeInclusive<u8> = 144..=145;
    match vectorized!(_ => highest(band, bytes, 3..4)) {
        0 => 0.0,
        exponent if NEAR_HALF_LIMIT.contains(&exponent) => {
            let texels = band.row_range().flat_map(|y| (0..band.width).map(move |x| (x, y)));
            let at_top = texels.filter(|&(x, y)| bytes[band.indices(3, y, x..x).start] == exponent);
            at_top.flat_map(|(x, y)| band.texel(x, y)).fold(0.0, f32::max)
        }
        exponent => libm::ldexpf(1.0, i32::from(exponent) - 129),
    }
}

/// The bits of a half or a float.
pub(super) trait FloatBits:
    Copy + Default + Ord + BitAnd<Output = Self> + Not<Output = Self>
{
    const SIGN: Self;
    const INFINITY: Self;

    fn widen(self) -> f32;

    fn narrow(value: f32) -> Self;

    #[inline(always)]
    fn is_finite(self) -> bool {
        self & !Self::SIGN < Self::INFINITY
    }
}

impl FloatBits for u16 {
    const SIGN: Self = 0x8000;
    const INFINITY: Self = f16::INFINITY.to_bits();

    fn widen(self) -> f32 {
        f16::from_bits(self).to_f32()
    }

    fn narrow(value: f32) -> Self {
        f16::from_f32(value).to_bits()
    }
}

impl FloatBits for u32 {
    const SIGN: Self = 0x8000_0000;
    const INFINITY: Self = f32::INFINITY.to_bits();

    fn widen(self) -> f32 {
        f32::from_bits(self)
    }

    fn narrow(value: f32) -> Self {
        value.to_bits()
    }
}
