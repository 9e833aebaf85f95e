//! The GPU primitives against plain serial twins, on both workgroup paths.

mod compact;
mod limits;
mod misuse;
mod monoids;
mod reduce;
mod rig;
mod row_scan;
mod scan;
mod sort;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        rig::all(),
        reduce::all(),
        scan::all(),
        compact::all(),
        row_scan::all(),
        sort::all(),
        limits::all(),
        misuse::all(),
    ])
}
