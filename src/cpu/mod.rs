//! The kernels on the CPU, under the names of their GPU twins.
//!
//! Results are the same bytes on every machine: vectors have sixteen lanes at every SIMD level,
//! nothing is fused, and bands are summed in the order of their rows.

pub(crate) mod geometry;
pub(crate) mod ibl;
pub(crate) mod lights;
mod project;
mod recolor;
pub(crate) mod resample;

pub(crate) use project::project;
pub(crate) use recolor::recolor;

use std::sync::{Mutex, PoisonError};

use crate::Result;
use crate::texels::{Band, Texels};

/// The texels of a row that a kernel holds as floats at a time. They stay in the L1 cache, and
/// each lane's f32 sum stays short.
pub(crate) const RUN: usize = 512;

pub(crate) const LANES: usize = 16;

/// Runs `work` on every band, and returns its results in the order of the rows.
pub(crate) fn map_bands<T: Send>(
    texels: &dyn Texels,
    work: impl Fn(Band<'_>) -> T + Sync,
) -> Result<Vec<T>> {
    let results = Mutex::new(Vec::new());
    texels.stream(&|band| {
        let result = work(band);
        results.lock().unwrap_or_else(PoisonError::into_inner).push((band.first_row, result));
        Ok(())
    })?;
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|&(first_row, _)| first_row);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
