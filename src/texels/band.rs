//! A borrowed view of some whole rows of an image.

use std::ops::Range;

use super::OwnedBand;
use crate::simd::widen_halves;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SampleFormat {
    /// Three mantissa planes and an exponent plane: m·2^(e − 136), and black where e is 0.
    Rgbe,
    Half,
    Float,
    /// Floats and an alpha plane, which never leaves the readers.
    FloatAlpha,
}

impl SampleFormat {
    pub const fn planes(self) -> usize {
        match self {
            Self::Rgbe | Self::FloatAlpha => 4,
            Self::Half | Self::Float => 3,
        }
    }

    pub const fn sample_bytes(self) -> usize {
        match self {
            Self::Rgbe => 1,
            Self::Half => 2,
            Self::Float | Self::FloatAlpha => 4,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Samples<'a> {
    Rgbe(&'a [u8]),
    /// The bits of IEEE half floats.
    Half(&'a [u16]),
    Float(&'a [f32]),
    FloatAlpha(&'a [f32]),
}

impl<'a> Samples<'a> {
    /// `bytes` are aligned for the format.
    pub fn from_bytes(format: SampleFormat, bytes: &'a [u8]) -> Self {
        match format {
            SampleFormat::Rgbe => Self::Rgbe(bytes),
            SampleFormat::Half => Self::Half(bytemuck::cast_slice(bytes)),
            SampleFormat::Float => Self::Float(bytemuck::cast_slice(bytes)),
            SampleFormat::FloatAlpha => Self::FloatAlpha(bytemuck::cast_slice(bytes)),
        }
    }

    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::Rgbe(samples) => samples,
            Self::Half(samples) => bytemuck::cast_slice(samples),
            Self::Float(samples) | Self::FloatAlpha(samples) => bytemuck::cast_slice(samples),
        }
    }
}

/// Sample x of plane p in row `first_row + r` is `samples[planes[p] + r·row_stride + x]`.
///
/// That covers planes that alternate by row, planes that each hold the whole band, a grey image
/// (three equal offsets) and a crop, all without a copy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band<'a> {
    pub first_row: u32,
    pub rows: u32,
    pub width: u32,
    pub samples: Samples<'a>,
    /// Where R, G, B and, where there is one, the exponent or alpha start.
    pub planes: [usize; 4],
    pub row_stride: usize,
}

impl<'a> Band<'a> {
    /// A band whose samples are rows of planes, in the order R G B (E or A), with no gaps.
    pub fn packed(first_row: u32, width: u32, samples: Samples<'a>) -> Self {
        let (count, planes) = match samples {
            Samples::Rgbe(samples) => (samples.len(), 4),
            Samples::Half(samples) => (samples.len(), 3),
            Samples::Float(samples) => (samples.len(), 3),
            Samples::FloatAlpha(samples) => (samples.len(), 4),
        };
        let row_stride = planes * width as usize;
        let planes = [0, 1, 2, 3].map(|plane| plane * width as usize);
        Self { first_row, rows: (count / row_stride) as u32, width, samples, planes, row_stride }
    }

    pub fn format(&self) -> SampleFormat {
        match self.samples {
            Samples::Rgbe(_) => SampleFormat::Rgbe,
            Samples::Half(_) => SampleFormat::Half,
            Samples::Float(_) => SampleFormat::Float,
            Samples::FloatAlpha(_) => SampleFormat::FloatAlpha,
        }
    }

    /// The image's rows that this band holds.
    pub fn row_range(&self) -> Range<u32> {
        self.first_row..self.first_row + self.rows
    }

    /// The indices into `samples` of some columns of one plane, in the image's row `y`.
    pub fn indices(&self, plane: usize, y: u32, columns: Range<u32>) -> Range<usize> {
        let start = self.planes[plane] + (y - self.first_row) as usize * self.row_stride;
        start + columns.start as usize..start + columns.end as usize
    }

    /// A part of this band. Its rows keep their numbers, and its columns count from 0.
    pub fn crop(&self, columns: Range<u32>, rows: Range<u32>) -> Self {
        Self {
            first_row: rows.start,
            rows: rows.len() as u32,
            width: columns.len() as u32,
            planes: [0, 1, 2, 3]
                .map(|plane| self.indices(plane, rows.start, columns.clone()).start),
            ..*self
        }
    }

    /// What this band holds of a rectangle, counted from its corner.
    pub fn within(&self, (left, top): (u32, u32), (width, height): (u32, u32)) -> Option<Self> {
        let rows = self.first_row.max(top)..self.row_range().end.min(top + height);
        let part = (!rows.is_empty()).then(|| self.crop(left..left + width, rows))?;
        Some(Self { first_row: part.first_row - top, ..part })
    }

    /// A packed copy of the columns that `kept` gives for each row, and black elsewhere.
    pub fn copy(&self, kept: impl Fn(u32) -> Range<u32>) -> OwnedBand {
        let mut copy = OwnedBand::black(self.format(), self.row_range(), self.width);
        for y in self.row_range() {
            copy.paste(self, y, kept(y), (kept(y).start, y));
        }
        copy
    }

    /// This band in pieces of at most `rows` rows.
    pub fn split(self, rows: u32) -> impl Iterator<Item = Self> {
        let end = self.row_range().end;
        let starts = self.row_range().step_by(rows as usize);
        starts.map(move |start| self.crop(0..self.width, start..end.min(start + rows)))
    }

    /// Fills `values` with one channel of row `y`, from column `x` on.
    /// Written so that it compiles to vector code inside `vectorized!`.
    #[inline(always)]
    pub fn widen(&self, channel: usize, x: u32, y: u32, values: &mut [f32]) {
        let count = values.len() as u32;
        let run = |plane: usize| self.indices(plane, y, x..x + count);
        match self.samples {
            Samples::Rgbe(bytes) => {
                let texels = bytes[run(channel)].iter().zip(&bytes[run(3)]);
                for (value, (&mantissa, &exponent)) in values.iter_mut().zip(texels) {
                    *value = f32::from(mantissa) * rgbe_scale(exponent);
                }
            }
            Samples::Half(halves) => widen_halves(&halves[run(channel)], values),
            Samples::Float(floats) | Samples::FloatAlpha(floats) => {
                values.copy_from_slice(&floats[run(channel)])
            }
        }
    }

    /// Adds row `y`, from column `x` on and times a weight, to a sum for each channel. `scratch` is as long as those.
    #[inline(always)]
    pub fn add_to(
        &self,
        sums: [&mut [f32]; 3],
        [x, y]: [u32; 2],
        weight: f32,
        scratch: &mut [f32],
    ) {
        let count = scratch.len() as u32;
        let Samples::Rgbe(bytes) = self.samples else {
            for (channel, sums) in sums.into_iter().enumerate() {
                self.widen(channel, x, y, scratch);
                sums.iter_mut().zip(&*scratch).for_each(|(sum, value)| *sum += value * weight);
            }
            return;
        };
        let plane = |plane: usize| &bytes[self.indices(plane, y, x..x + count)];
        let ([red, green, blue], mantissas) = (sums, plane(0).iter().zip(plane(1)).zip(plane(2)));
        let sums = red.iter_mut().zip(green).zip(blue);
        for ((((red, green), blue), ((&r, &g), &b)), &exponent) in sums.zip(mantissas).zip(plane(3))
        {
            let scale = rgbe_scale(exponent) * weight;
            *red += f32::from(r) * scale;
            *green += f32::from(g) * scale;
            *blue += f32::from(b) * scale;
        }
    }

    /// One texel as stored. Kernels read whole runs instead.
    pub fn texel(&self, x: u32, y: u32) -> [f32; 3] {
        [0, 1, 2].map(|channel| self.sample(channel, x, y))
    }

    #[inline]
    pub fn sample(&self, channel: usize, x: u32, y: u32) -> f32 {
        let at = |plane: usize| self.indices(plane, y, x..x).start;
        match self.samples {
            Samples::Rgbe(samples) => f32::from(samples[at(channel)]) * rgbe_scale(samples[at(3)]),
            Samples::Half(samples) => half::f16::from_bits(samples[at(channel)]).to_f32(),
            Samples::Float(samples) | Samples::FloatAlpha(samples) => samples[at(channel)],
        }
    }
}

/// 2^(exponent − 136). Exponents below 10 would be subnormal, under 1e-35, and count as black.
#[inline(always)]
fn rgbe_scale(exponent: u8) -> f32 {
    f32::from_bits(u32::from(exponent.saturating_sub(9)) << 23)
}
