//! What the light-finding kernels of both back ends take and give.
//!
//! A texel's *key* is the bits of its luminance, which order as the luminances do. Its *weight* is
//! its solid angle as an integer, so that sums of weights are exact in any order. Its *position* is
//! `y × width + x`.

mod cells;
mod meter;
mod ranking;

pub(crate) use cells::{CellGrid, CellRect, CellSums, Cut, Profiler};
pub(crate) use meter::Meter;
pub(crate) use ranking::{Bins, MOST_SELECTED, Ranked, Survey};

/// The steps that a cumulative distribution rises by in all. Each multiple of one is an f32.
pub(crate) const CDF_STEPS: u32 = 1 << 24;

/// What the integer shares of a row, or of a grid, add up to.
pub(crate) const WHOLE_SHARE: f32 = (1u32 << 30) as f32;

/// Cumulative distributions along rows of values, and each row's sum.
pub(crate) struct RowDistributions {
    pub cumulative: Vec<f32>,
    pub sums: Vec<f32>,
}
