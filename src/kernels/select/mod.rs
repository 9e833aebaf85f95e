//! Compacts the texels of some luminances, sorts them, and scans their weight and light.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use super::Processor;
use crate::Result;
use crate::texels::{Meter, Texels};

/// A selection of more texels than this is given up. Its buffers fit wgpu's default limits.
pub(crate) const MOST_SELECTED: u32 = 1 << 22;

/// An entry of a list that runs from bright to dark, and by position among equals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub key: u32,
    pub position: u32,
    /// The weight of this texel and all before it.
    pub weight_so_far: u64,
    /// ∫ luminance dω over this texel and all before it.
    pub light_so_far: f32,
}

/// The texels whose key is in one of the inclusive `ranges`, or `None` where they are too many.
pub(crate) fn select(
    on: Processor<'_>,
    texels: &dyn Texels,
    meter: &Meter,
    ranges: &[[u32; 2]],
) -> Result<Option<Vec<Ranked>>> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let kernel = gpu::Selector::new(driver.workshop, meter, ranges)?;
        let feed = super::feed::Feed { on, driver, mapping: &meter.mapping };
        feed.each_batch("compact", texels, &|encoder, batch| kernel.record(encoder, batch))?;
        driver.submit("sort", |encoder| kernel.record_sort(encoder))?;
        driver.submit("scan", |encoder| kernel.record_scan(encoder))?;
        let count = driver.read::<u32>(&kernel.count, 1)?[0] as usize;
        if count > MOST_SELECTED as usize {
            return Ok(None);
        }
        let words =
            driver.read_joined(&[(&kernel.inverted_keys, count), (&kernel.positions, count)])?;
        return Ok(Some(gpu::ranked(words.split_at(count), &driver.read(&kernel.so_far, count)?)));
    }
    cpu::select(texels, meter, ranges)
}
