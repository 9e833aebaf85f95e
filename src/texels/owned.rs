//! A band with samples of its own.

use std::ops::Range;

use super::{Band, SampleFormat, Samples};

/// Packed, as [`Band::packed`] has it.
pub(crate) struct OwnedBand {
    format: SampleFormat,
    rows: Range<u32>,
    width: u32,
    /// Whole words, which suit the alignment of every format.
    words: Vec<u32>,
}

impl OwnedBand {
    pub fn black(format: SampleFormat, rows: Range<u32>, width: u32) -> Self {
        let band = Self { format, rows, width, words: Vec::new() };
        Self { words: vec![0; band.len().div_ceil(4)], ..band }
    }

    /// Copies some columns of a band's row `y` to a column and a row of the image.
    pub fn paste(&mut self, from: &Band<'_>, y: u32, columns: Range<u32>, to: (u32, u32)) {
        let (size, planes) = (self.format.sample_bytes(), self.format.planes());
        let (width, row) = (self.width as usize, (to.1 - self.rows.start) as usize);
        for plane in 0..planes {
            let run = from.indices(plane, y, columns.clone());
            let start = (row * planes + plane) * width + to.0 as usize;
            self.samples_mut::<u8>()[start * size..][..run.len() * size]
                .copy_from_slice(&from.samples.bytes()[run.start * size..run.end * size]);
        }
    }

    pub fn samples_mut<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        let count = self.len() / size_of::<T>();
        &mut bytemuck::cast_slice_mut(&mut self.words)[..count]
    }

    pub fn band(&self) -> Band<'_> {
        let bytes = &bytemuck::cast_slice(&self.words)[..self.len()];
        Band::packed(self.rows.start, self.width, Samples::from_bytes(self.format, bytes))
    }

    fn len(&self) -> usize {
        self.rows.len() * self.width as usize * self.format.planes() * self.format.sample_bytes()
    }
}
