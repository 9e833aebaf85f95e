//! Every format and layout that can be read, against one scene whose coefficients are known.
//! OpenEXR's own variety is in `tests/exr`.

mod color;
mod containers;
mod damage;
mod faces;
mod images;
mod radiance;
mod same_light;
mod samples;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([color::all(), damage::all(), faces::all(), radiance::all(), same_light::all()])
}
