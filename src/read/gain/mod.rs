//! Applies a gain map in full, which restores the HDR image that it was made from.

mod metadata;

pub(super) use metadata::{Gains, is_announced, is_apples};

use crate::Result;
use crate::texels::{Band, SampleFormat, Samples, Sink};

/// Gains are tabulated at this many steps from one code to the next, for filtered codes.
const STEPS: f32 = 32.0;

pub(super) struct GainMap {
    /// Interleaved RGB.
    codes: Vec<u8>,
    size: (u32, u32),
    base_height: u32,
    /// Where each column of the base image falls in the gain map.
    columns: Vec<Between>,
    channels: [Channel; 3],
}

struct Channel {
    gains: Vec<f32>,
    sdr_offset: f32,
    hdr_offset: f32,
}

/// A place between two texels' centres.
struct Between {
    first: usize,
    second: usize,
    weight: f32,
}

impl Between {
    /// Where texel `index` of `from` lies among `to` texels.
    fn new(index: u32, from: u32, to: u32) -> Self {
        let position = ((f64::from(index) + 0.5) * f64::from(to) / f64::from(from) - 0.5).max(0.0);
        let first = position as usize;
        Self { first, second: (first + 1).min(to as usize - 1), weight: position.fract() as f32 }
    }

    fn mix(&self, value: impl Fn(usize) -> f32) -> f32 {
        let first = value(self.first);
        first + (value(self.second) - first) * self.weight
    }
}

impl GainMap {
    pub fn new(codes: Vec<u8>, size: (u32, u32), base_size: (u32, u32), gains: &Gains) -> Self {
        let top = 255 * STEPS as u32;
        let channels = [0, 1, 2].map(|channel| {
            let at = |step| gains.at(channel, f64::from(step) / f64::from(top)) as f32;
            let [sdr_offset, hdr_offset] = gains.offsets(channel).map(|offset| offset as f32);
            Channel { gains: (0..=top).map(at).collect(), sdr_offset, hdr_offset }
        });
        let columns = (0..base_size.0).map(|x| Between::new(x, base_size.0, size.0)).collect();
        Self { codes, size, base_height: base_size.1, columns, channels }
    }

    /// Gives `sink` the HDR version of a band of the linear base image.
    pub fn apply(&self, band: Band<'_>, sink: &Sink<'_>) -> Result<()> {
        let (Samples::Float(base) | Samples::FloatAlpha(base)) = band.samples else {
            unreachable!("formats with gain maps unpack to floats")
        };
        let has_alpha = band.format() == SampleFormat::FloatAlpha;
        let texels: &[[u8; 3]] = self.codes.as_chunks().0;
        let width = self.size.0 as usize;
        let mut samples = Vec::with_capacity(base.len());
        let mut codes = Vec::with_capacity(width);
        for y in band.row_range() {
            let row = Between::new(y, self.base_height, self.size.1);
            for (c, Channel { gains, sdr_offset, hdr_offset }) in self.channels.iter().enumerate() {
                codes.clear();
                codes.extend((0..width).map(|x| row.mix(|y| texels[y * width + x][c].into())));
                let sdr = &base[band.indices(c, y, 0..band.width)];
                samples.extend(sdr.iter().zip(&self.columns).map(|(sdr, column)| {
                    let gain = gains[(column.mix(|x| codes[x]) * STEPS + 0.5) as usize];
                    (sdr + sdr_offset) * gain - hdr_offset
                }));
            }
            if has_alpha {
                samples.extend(&base[band.indices(3, y, 0..band.width)]);
            }
        }
        let samples = Samples::from_bytes(band.format(), bytemuck::cast_slice(&samples));
        sink(Band::packed(band.first_row, band.width, samples))
    }
}

/// A linear image with its gain map, which is decoded each time that it is streamed.
#[cfg(any(feature = "avif", feature = "jpeg-xl"))]
pub(super) struct Gained<'a, F> {
    pub base: Box<dyn crate::texels::Texels + 'a>,
    pub gains: Gains,
    /// Gives interleaved RGB codes, and their size.
    pub decode: F,
}

#[cfg(any(feature = "avif", feature = "jpeg-xl"))]
impl<F> crate::texels::Texels for Gained<'_, F>
where
    F: Fn() -> Result<(Vec<u8>, (u32, u32))> + Send + Sync,
{
    fn size(&self) -> (u32, u32) {
        self.base.size()
    }

    fn format(&self) -> SampleFormat {
        self.base.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let (codes, size) = (self.decode)()?;
        let gain_map = GainMap::new(codes, size, self.size(), &self.gains);
        self.base.stream(&|band| gain_map.apply(band, sink))
    }
}
