//! Puts mirrored and transposed images upright.

use std::sync::Mutex;

use bytemuck::Pod;

use super::{BandBuffer, band_rows, bands, zeroed};
use crate::Result;
use crate::locks::{into_inner, lock};
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels, in_parallel};

/// What makes a stored image upright: the flips first, and then the transposition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Orientation {
    pub flip_x: bool,
    pub flip_y: bool,
    pub transpose: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self { flip_x: false, flip_y: false, transpose: false };
    pub const FLIP_X: Self = Self { flip_x: true, ..Self::UPRIGHT };
    pub const FLIP_Y: Self = Self { flip_y: true, ..Self::UPRIGHT };
    pub const HALF_TURN: Self = Self { flip_x: true, flip_y: true, transpose: false };

    /// From the value of the TIFF and Exif tag.
    pub fn from_tag(value: u16) -> Self {
        Self {
            flip_x: matches!(value, 2 | 3 | 7 | 8),
            flip_y: matches!(value, 3 | 4 | 6 | 7),
            transpose: matches!(value, 5..=8),
        }
    }

    pub const fn transposed(self) -> Self {
        Self { transpose: true, ..self }
    }

    /// Where a texel of an upright square is stored.
    pub fn stored_position(self, x: u32, y: u32, size: u32) -> (u32, u32) {
        let (x, y) = if self.transpose { (y, x) } else { (x, y) };
        let flipped = |flip, at| if flip { size - 1 - at } else { at };
        (flipped(self.flip_x, x), flipped(self.flip_y, y))
    }

    pub fn apply<'a>(self, texels: Box<dyn Texels + 'a>) -> Box<dyn Texels + 'a> {
        if self == Self::UPRIGHT { texels } else { Box::new(Upright { texels, orientation: self }) }
    }
}

struct Upright<'a> {
    texels: Box<dyn Texels + 'a>,
    orientation: Orientation,
}

impl Texels for Upright<'_> {
    fn size(&self) -> (u32, u32) {
        let (width, height) = self.texels.size();
        if self.orientation.transpose { (height, width) } else { (width, height) }
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let turner = Turner::new(self.orientation, self.texels.size(), self.format())?;
        self.texels.stream(&|band| turner.take(band, sink))?;
        turner.finish(sink)
    }
}

/// Turns the bands of one image. Flips pass each band on, and a transposition holds the image.
pub(crate) struct Turner {
    orientation: Orientation,
    size: (u32, u32),
    format: SampleFormat,
    held: Mutex<Vec<u32>>,
}

impl Turner {
    pub fn new(orientation: Orientation, size: (u32, u32), format: SampleFormat) -> Result<Self> {
        let texels = if orientation.transpose { size.0 as usize * size.1 as usize } else { 0 };
        let held = zeroed(texels.saturating_mul(format.planes() * format.sample_bytes()) / 4 + 1)?;
        Ok(Self { orientation, size, format, held: Mutex::new(held) })
    }

    pub fn take(&self, band: Band<'_>, sink: &Sink<'_>) -> Result<()> {
        match band.samples {
            _ if self.orientation == Orientation::UPRIGHT => sink(band),
            Samples::Rgbe(samples) => self.flip(band, samples, sink),
            Samples::Half(samples) => self.flip(band, samples, sink),
            Samples::Float(samples) | Samples::FloatAlpha(samples) => {
                self.flip(band, samples, sink)
            }
        }
    }

    /// Gives `sink` what was held back.
    pub fn finish(self, sink: &Sink<'_>) -> Result<()> {
        match self.format {
            _ if !self.orientation.transpose => Ok(()),
            SampleFormat::Rgbe => self.transpose::<u8>(sink),
            SampleFormat::Half => self.transpose::<u16>(sink),
            SampleFormat::Float | SampleFormat::FloatAlpha => self.transpose::<f32>(sink),
        }
    }

    fn flip<T: Pod>(&self, band: Band<'_>, samples: &[T], sink: &Sink<'_>) -> Result<()> {
        let Orientation { flip_x, flip_y, transpose } = self.orientation;
        let rows = band.row_range();
        let row_len = self.format.planes() * band.width as usize;
        let mut flipped = Vec::with_capacity(row_len * rows.len());
        for i in 0..band.rows {
            let y = if flip_y { rows.end - 1 - i } else { rows.start + i };
            for plane in 0..self.format.planes() {
                let run = &samples[band.indices(plane, y, 0..band.width)];
                if flip_x {
                    flipped.extend(run.iter().rev());
                } else {
                    flipped.extend_from_slice(run);
                }
            }
        }
        let first_row = if flip_y { self.size.1 - rows.end } else { rows.start };
        if !transpose {
            let samples = Samples::from_bytes(self.format, bytemuck::cast_slice(&flipped));
            return sink(Band::packed(first_row, band.width, samples));
        }
        let mut held = lock(&self.held);
        bytemuck::cast_slice_mut(&mut held)[first_row as usize * row_len..][..flipped.len()]
            .copy_from_slice(&flipped);
        Ok(())
    }

    fn transpose<T: Pod + Sync>(self, sink: &Sink<'_>) -> Result<()> {
        // Square tiles keep both the reads and the writes within a few cache lines.
        const TILE: usize = 16;
        let held = into_inner(self.held);
        let held: &[T] = bytemuck::cast_slice(&held);
        let (height, width) = (self.size.0 as usize, self.size.1 as usize);
        let planes = self.format.planes();
        let mut jobs = bands(self.size.0, band_rows(self.size.1).max(64));
        in_parallel(
            |_| Ok(jobs.next()),
            |(first, rows), buffer: &mut BandBuffer| {
                let samples = buffer.samples(rows as usize * planes * width);
                for left in (0..width).step_by(TILE) {
                    for plane in 0..planes {
                        let lines = samples.chunks_exact_mut(planes * width).zip(first as usize..);
                        for (line, y) in lines {
                            for x in left..width.min(left + TILE) {
                                line[plane * width + x] = held[(x * planes + plane) * height + y];
                            }
                        }
                    }
                }
                let samples = Samples::from_bytes(self.format, bytemuck::cast_slice(samples));
                sink(Band::packed(first, width as u32, samples))
            },
        )
    }
}
