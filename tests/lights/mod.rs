//! Statistics, clamps, suns, median cuts and sampling tables, on both back ends.

mod commands;
mod median_cut;
#[cfg(feature = "gpu")]
mod shader;
mod statistics;
mod sun;
pub mod suns;
mod tables;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        commands::all(),
        median_cut::all(),
        #[cfg(feature = "gpu")]
        shader::all(),
        statistics::all(),
        sun::all(),
        suns::all(),
        tables::all(),
    ])
}
