//! Turns any image into floats: for a cube of mixed formats or exposures, or for float data that is
//! not linear.

use glam::{DVec3, Vec3};
use half::f16;

use crate::Result;
use crate::color::Curve;
use crate::texels::{Band, OwnedBand, SampleFormat, Samples, Sink, Texels};

pub(crate) struct Widened<'a> {
    texels: Box<dyn Texels + 'a>,
    format: SampleFormat,
    curve: Curve,
    /// The curve at every half float, where the texels are those and it is the same for all three.
    halves: Vec<f32>,
    gain: Vec3,
}

impl<'a> Widened<'a> {
    /// `format` is floats, with alpha or without. Alpha that the texels lack is 1.
    pub fn new(texels: Box<dyn Texels + 'a>, format: SampleFormat) -> Self {
        Self { texels, format, curve: Curve::Linear, halves: Vec::new(), gain: Vec3::ONE }
    }

    /// Takes a curve off.
    pub fn off(self, curve: &Curve) -> Self {
        let (width, height) = self.texels.size();
        let is_worth_a_table = self.texels.format() == SampleFormat::Half
            && u64::from(width) * u64::from(height) > 1 << 16
            && !matches!(curve, Curve::Each(_));
        let linear = |bits: u16| curve.to_linear(f16::from_bits(bits).into()) as f32;
        let halves =
            if is_worth_a_table { (0..=u16::MAX).map(linear).collect() } else { Vec::new() };
        Self { curve: curve.clone(), halves, ..self }
    }

    pub fn times(self, gain: DVec3) -> Self {
        Self { gain: gain.as_vec3(), ..self }
    }

    fn read(&self, band: &Band<'_>, plane: usize, y: u32, values: &mut [f32]) {
        let run = band.indices(plane, y, 0..band.width);
        match band.samples {
            Samples::FloatAlpha(floats) if plane == 3 => {
                return values.copy_from_slice(&floats[run]);
            }
            _ if plane == 3 => return values.fill(1.0),
            Samples::Half(halves) if !self.halves.is_empty() => {
                let linear = halves[run].iter().map(|&bits| self.halves[usize::from(bits)]);
                values.iter_mut().zip(linear).for_each(|(value, linear)| *value = linear);
            }
            _ => {
                let curve = self.curve.of_channel(plane);
                for (x, value) in (0..).zip(values.iter_mut()) {
                    *value = curve.to_linear(band.sample(plane, x, y).into()) as f32;
                }
            }
        }
        values.iter_mut().for_each(|value| *value *= self.gain[plane]);
    }
}

impl Texels for Widened<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        self.format
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let planes = self.format.planes();
        self.texels.stream(&|band| {
            let mut floats = OwnedBand::black(self.format, band.row_range(), band.width);
            let lines = floats.samples_mut().chunks_exact_mut(band.width as usize);
            for (line, values) in lines.enumerate() {
                self.read(&band, line % planes, band.first_row + (line / planes) as u32, values);
            }
            sink(floats.band())
        })
    }
}
