//! A run of a row's texels as floats, with as much of their geometry as a kernel asks for.

use std::ops::Range;

use crate::simd::LANES;
use crate::sphere::Geometry;
use crate::sphere::RUN;
use crate::texels::Band;
use crate::texels::Meter;

pub(crate) struct FloatRun {
    pub x: u32,
    pub y: u32,
    count: usize,
    pub rgb: [[f32; RUN]; 3],
    pub luminance: [f32; RUN],
    pub geometry: Geometry,
}

/// Some columns of a row, in pieces that fit a [`FloatRun`].
pub(crate) fn runs(columns: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let end = columns.end;
    columns.step_by(RUN).map(move |start| start..end.min(start + RUN as u32))
}

impl FloatRun {
    pub fn new() -> Self {
        let (rgb, luminance) = ([[0.0; RUN]; 3], [0.0; RUN]);
        Self { x: 0, y: 0, count: 0, rgb, luminance, geometry: Geometry::new() }
    }

    /// The `min` lets the compiler drop bounds checks.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.min(RUN)
    }

    #[inline(always)]
    pub fn place(&mut self, columns: Range<u32>, y: u32) {
        (self.x, self.y, self.count) = (columns.start, y, columns.len());
    }

    #[inline(always)]
    pub fn load(&mut self, meter: &Meter, band: &Band<'_>) {
        let count = self.count();
        for (channel, values) in self.rgb.iter_mut().enumerate() {
            band.widen(channel, self.x, self.y, &mut values[..count]);
        }
        for i in 0..count {
            self.luminance[i] = meter.luminance_of(self.texel(i));
        }
    }

    #[inline(always)]
    pub fn texel(&self, i: usize) -> [f32; 3] {
        [self.rgb[0][i], self.rgb[1][i], self.rgb[2][i]]
    }

    #[inline(always)]
    pub fn find_solid_angles(&mut self, meter: &Meter) {
        let count = self.count();
        match meter.rows.get(self.y as usize) {
            Some(&[_, _, solid_angle, _]) => self.geometry.solid_angle[..count].fill(solid_angle),
            None => self.geometry.fill(&meter.mapping, self.x, self.y, count),
        }
    }

    /// Finds the solid angles too.
    #[inline(always)]
    pub fn find_directions(&mut self, meter: &Meter) {
        self.find_solid_angles(meter);
        let Some(&[sin, cos, ..]) = meter.rows.get(self.y as usize) else { return };
        let count = self.count();
        let along = &meter.columns[0][self.x as usize..][..count];
        let across = &meter.columns[1][self.x as usize..][..count];
        for i in 0..count {
            self.geometry.x[i] = sin * along[i];
            self.geometry.y[i] = cos;
            self.geometry.z[i] = sin * across[i];
        }
    }

    /// ∫ luminance dω, summed in the same order at every SIMD level.
    #[inline(always)]
    pub fn light(&self) -> f64 {
        let count = self.count();
        let (luminance, last) = self.luminance[..count].as_chunks::<LANES>();
        let (solid_angle, last_angles) = self.geometry.solid_angle[..count].as_chunks::<LANES>();
        let mut lanes = [0.0; LANES];
        for (luminance, solid_angle) in luminance.iter().zip(solid_angle) {
            for lane in 0..LANES {
                lanes[lane] += luminance[lane] * solid_angle[lane];
            }
        }
        let rest = last.iter().zip(last_angles).map(|(luminance, angle)| luminance * angle);
        lanes.into_iter().chain(rest).map(f64::from).sum()
    }
}
