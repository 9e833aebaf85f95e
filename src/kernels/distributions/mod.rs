//! Cumulative distributions that never fall, end at exactly 1, and rise at every lit cell.
//!
//! A running sum of floats stops growing after a sun. So each lit cell gets one of the 2²⁴ steps
//! outright, and the others are shared out by a prefix sum of integers.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use super::Processor;
use crate::Result;

/// What the integer shares of a row, or of a grid, add up to.
pub(crate) const WHOLE_SHARE: f32 = (1u32 << 30) as f32;

/// Cumulative distributions along rows of values, and each row's sum.
#[derive(Default)]
pub(crate) struct RowDistributions {
    pub cumulative: Vec<f32>,
    pub sums: Vec<f32>,
}

/// A row of zeros counts as a row of ones.
pub(crate) fn distributions(
    on: Processor<'_>,
    values: &[f32],
    width: u32,
) -> Result<RowDistributions> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let (mut found, columns) = (RowDistributions::default(), width as usize);
        for values in values.chunks(gpu::CELLS_AT_ONCE / columns * columns) {
            let kernel = gpu::Distributor::new(driver.workshop, values, width);
            driver.submit("row scan", |encoder| kernel.record(encoder))?;
            found.cumulative.extend(driver.read::<f32>(&kernel.cumulative, values.len())?);
            found.sums.extend(driver.read::<f32>(&kernel.sums, values.len() / columns)?);
        }
        return Ok(found);
    }
    Ok(cpu::distributions(values, width))
}
