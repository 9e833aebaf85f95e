//! OpenEXR files through the binary. The reader's own tests, texel by texel, are in `src/read/exr`.

mod files;
mod limits;
mod meaning;
mod repeatable;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([limits::all(), meaning::all(), repeatable::all()])
}
