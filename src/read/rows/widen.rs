//! Turns any image into floats, for a cube of mixed formats or for float data that is not linear.

use crate::Result;
use crate::read::color::Curve;
use crate::texels::{Band, SampleFormat, Samples, Sink, Texels};

pub(crate) struct Widened<'a> {
    pub texels: Box<dyn Texels + 'a>,
    pub curve: Curve,
}

impl Texels for Widened<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        SampleFormat::Float
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.texels.stream(&|band| {
            let width = band.width as usize;
            let mut samples = vec![0.0; 3 * width * band.rows as usize];
            for (planes, y) in samples.chunks_exact_mut(3 * width).zip(band.row_range()) {
                for x in 0..width {
                    for (plane, value) in band.texel(x as u32, y).into_iter().enumerate() {
                        planes[plane * width + x] = self.curve.to_linear(value.into()) as f32;
                    }
                }
            }
            sink(Band::packed(band.first_row, band.width, Samples::Float(&samples)))
        })
    }
}
