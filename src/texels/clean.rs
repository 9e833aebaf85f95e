//! The one place where bad texels are replaced and counted, so that no kernel has to.

use std::sync::{Mutex, PoisonError};

use super::{Band, SampleFormat, Samples, Sink, Texels};
use crate::Result;
use crate::simd::vectorized;
use crate::sphere::Mapping;

/// Few enough rows that a band is still in the cache when a kernel reads it after the check.
const ROWS_AT_ONCE: u32 = 8;

/// Counts of the texels that have such a value in any channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BadTexels {
    pub nan: u64,
    pub infinite: u64,
    pub negative: u64,
    /// Row and column of the first NaN or infinite texel.
    pub first: Option<(u32, u32)>,
}

impl BadTexels {
    fn add(&mut self, other: Self) {
        self.nan += other.nan;
        self.infinite += other.infinite;
        self.negative += other.negative;
        self.first = self.first.into_iter().chain(other.first).min();
    }
}

/// Texels that are all finite and not negative, and black outside a probe's disc.
pub(crate) struct Clean<'a> {
    stored: &'a dyn Texels,
    mapping: Mapping,
    bad: Mutex<BadTexels>,
}

impl<'a> Clean<'a> {
    pub fn new(stored: &'a dyn Texels, mapping: Mapping) -> Self {
        Self { stored, mapping, bad: Mutex::default() }
    }

    /// What the last whole stream replaced.
    pub fn bad_texels(&self) -> BadTexels {
        *self.bad.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A packed copy of a band, with zeros outside each row's span.
    fn copy<T: Copy + Default>(&self, band: &Band<'_>, samples: &[T]) -> Vec<T> {
        let planes = band.format().planes();
        let mut copy = Vec::with_capacity(band.rows as usize * planes * band.width as usize);
        for y in band.row_range() {
            let span = self.mapping.span(y);
            for plane in 0..planes {
                let start = copy.len();
                copy.resize(start + span.start as usize, T::default());
                copy.extend_from_slice(&samples[band.indices(plane, y, span.clone())]);
                copy.resize(start + band.width as usize, T::default());
            }
        }
        copy
    }

    /// A mended copy of a band, or `None` where the band can pass as it is.
    fn mend<T: FloatBits>(
        &self,
        band: &Band<'_>,
        bits: &[T],
        bad: &Mutex<BadTexels>,
    ) -> Option<Vec<T>> {
        // The sign is the top bit, so a negative value's bits are above infinity's too.
        let highest = vectorized!(_ => {
            let mut highest = T::default();
            for y in band.row_range() {
                for plane in 0..3 {
                    for &sample in &bits[band.indices(plane, y, 0..band.width)] {
                        highest = highest.max(sample);
                    }
                }
            }
            highest
        });
        if highest < T::INFINITY && !self.mapping.is_disc() {
            return None;
        }
        let mut copy = self.copy(band, bits);
        let mut found = BadTexels::default();
        for (y, row) in band.row_range().zip(copy.chunks_exact_mut(3 * band.width as usize)) {
            found.add(vectorized!(_ => mend_row(row, y)));
        }
        bad.lock().unwrap_or_else(PoisonError::into_inner).add(found);
        Some(copy)
    }

    fn pass_on(&self, band: Band<'_>, bad: &Mutex<BadTexels>, sink: &Sink<'_>) -> Result<()> {
        let packed = |samples: Samples<'_>| sink(Band::packed(band.first_row, band.width, samples));
        match band.samples {
            Samples::Rgbe(bytes) if self.mapping.is_disc() => {
                packed(Samples::Rgbe(&self.copy(&band, bytes)))
            }
            Samples::Rgbe(_) => sink(band),
            Samples::Half(bits) => match self.mend(&band, bits, bad) {
                Some(mended) => packed(Samples::Half(&mended)),
                None => sink(band),
            },
            Samples::Float(floats) => {
                match self.mend::<u32>(&band, bytemuck::cast_slice(floats), bad) {
                    Some(mended) => packed(Samples::Float(bytemuck::cast_slice(&mended))),
                    None => sink(band),
                }
            }
        }
    }
}

impl Texels for Clean<'_> {
    fn size(&self) -> (u32, u32) {
        self.stored.size()
    }

    fn format(&self) -> SampleFormat {
        self.stored.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let bad = Mutex::default();
        self.stored.stream(&|band| {
            band.split(ROWS_AT_ONCE).try_for_each(|band| self.pass_on(band, &bad, sink))
        })?;
        *self.bad.lock().unwrap_or_else(PoisonError::into_inner) =
            bad.into_inner().unwrap_or_default();
        Ok(())
    }
}

/// The bits of a half or a float.
trait FloatBits:
    Copy + Default + Ord + std::ops::BitAnd<Output = Self> + std::ops::Not<Output = Self>
{
    const SIGN: Self;
    const INFINITY: Self;
    /// 65504, the largest half, which stands in for +Inf.
    const BRIGHTEST: Self;
}

impl FloatBits for u16 {
    const SIGN: Self = 0x8000;
    const INFINITY: Self = half::f16::INFINITY.to_bits();
    const BRIGHTEST: Self = half::f16::MAX.to_bits();
}

impl FloatBits for u32 {
    const SIGN: Self = 0x8000_0000;
    const INFINITY: Self = f32::INFINITY.to_bits();
    const BRIGHTEST: Self = 65504f32.to_bits();
}

#[inline(always)]
fn mend_row<T: FloatBits>(row: &mut [T], y: u32) -> BadTexels {
    let (red, rest) = row.split_at(row.len() / 3);
    let (green, blue) = rest.split_at(red.len());
    let texels = || red.iter().zip(green).zip(blue).map(|((&r, &g), &b)| [r, g, b]);
    let (mut nan, mut infinite, mut negative) = (0u32, 0u32, 0u32);
    for [r, g, b] in texels() {
        let is_nan = |bits: T| bits & !T::SIGN > T::INFINITY;
        let is_infinite = |bits: T| bits & !T::SIGN == T::INFINITY;
        let is_negative = |bits: T| (bits > T::SIGN) & (bits & !T::SIGN < T::INFINITY);
        nan += u32::from(is_nan(r) | is_nan(g) | is_nan(b));
        infinite += u32::from(is_infinite(r) | is_infinite(g) | is_infinite(b));
        negative += u32::from(is_negative(r) | is_negative(g) | is_negative(b));
    }
    let first = if nan + infinite > 0 {
        texels().position(|texel| texel.iter().any(|&bits| bits & !T::SIGN >= T::INFINITY))
    } else {
        None
    };
    for bits in row {
        let replacement = if *bits == T::INFINITY { T::BRIGHTEST } else { T::default() };
        *bits = if *bits < T::INFINITY { *bits } else { replacement };
    }
    BadTexels {
        nan: nan.into(),
        infinite: infinite.into(),
        negative: negative.into(),
        first: first.map(|x| (y, x as u32)),
    }
}
