//! A whole image in memory.

use std::sync::Mutex;

use super::{Band, SampleFormat, Samples, Sink, Texels, in_parallel};
use crate::locks::lock;
use crate::memory::zeroed_result;
use crate::{Result, Setting};

/// In rows from the top. `setting` is the size that it grows with.
pub(crate) fn to_floats(texels: &dyn Texels, setting: Setting) -> Result<Vec<[f32; 3]>> {
    let (width, height) = texels.size();
    let mut image: Vec<[f32; 3]> = zeroed_result(u64::from(width) * u64::from(height), setting)?;
    let rows: Vec<_> = image.chunks_mut(width as usize).map(Mutex::new).collect();
    texels.stream(&|band| {
        let mut values = vec![0.0; band.width as usize];
        for y in band.row_range() {
            let mut row = lock(&rows[y as usize]);
            for channel in 0..3 {
                band.widen(channel, 0, y, &mut values);
                row.iter_mut().zip(&values).for_each(|(texel, &value)| texel[channel] = value);
            }
        }
        Ok(())
    })?;
    Ok(image)
}

/// The way back.
pub(crate) struct FloatTexels<'a> {
    texels: &'a [[f32; 3]],
    width: u32,
}

impl<'a> FloatTexels<'a> {
    pub fn new(texels: &'a [[f32; 3]], width: u32) -> Self {
        Self { texels, width }
    }
}

impl Texels for FloatTexels<'_> {
    fn size(&self) -> (u32, u32) {
        (self.width, (self.texels.len() / self.width as usize) as u32)
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        const ROWS: usize = 8;
        let width = self.width as usize;
        let mut bands = (0..).step_by(ROWS).zip(self.texels.chunks(ROWS * width));
        in_parallel(
            |_| Ok(bands.next()),
            |(top, rows), samples: &mut Vec<f32>| {
                samples.clear();
                for row in rows.chunks(width) {
                    (0..3)
                        .for_each(|channel| samples.extend(row.iter().map(|texel| texel[channel])));
                }
                sink(Band::packed(top, self.width, Samples::Float(samples)))
            },
        )
    }
}
