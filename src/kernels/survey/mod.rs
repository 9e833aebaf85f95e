//! The range of a map's luminance, its total light and its histogram.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use super::Processor;
use crate::Result;
use crate::texels::{Meter, Texels};

/// Bin `i` holds the `2^shift` keys from `first_key + (i << shift)` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bins {
    pub first_key: u32,
    pub shift: u32,
}

impl Bins {
    pub const COUNT: usize = 1 << 16;

    /// Every key, in 256 bins to a stop.
    pub const ALL: Self = Self { first_key: 0, shift: 15 };

    /// The first and the last key of a bin.
    pub fn keys(self, bin: usize) -> [u32; 2] {
        let first = self.first_key + ((bin as u32) << self.shift);
        [first, first + ((1 << self.shift) - 1)]
    }
}

/// What one pass over every texel finds.
pub(crate) struct Survey {
    pub least: f32,
    /// The least luminance above zero. A black map has none.
    pub least_lit: Option<f32>,
    pub most: f32,
    /// The position of the first of the brightest texels.
    pub brightest: u32,
    /// ∫ luminance dω.
    pub light: f64,
    /// For each bin, the weight of the texels in it and in those below.
    pub cumulative: Vec<u64>,
}

pub(crate) fn survey(
    on: Processor<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    bins: Bins,
) -> Result<Survey> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let kernel = gpu::Surveyor::new(driver.workshop, meter, bins)?;
        let feed = super::feed::Feed { on, driver, mapping: &meter.mapping };
        feed.each_batch("histogram", texels, &|encoder, batch| kernel.record(encoder, batch))?;
        driver.submit("histogram", |encoder| kernel.record_totals(encoder))?;
        let extremes: gpu::Extremes = driver.read(&kernel.extremes, 1)?[0];
        return Ok(extremes.with(driver.read(&kernel.histogram, Bins::COUNT)?));
    }
    cpu::survey(texels, meter, bins)
}
