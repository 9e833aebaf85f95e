//! Every format and layout that can be read, against one scene whose coefficients are known.
//! OpenEXR's own variety is in `tests/exr`.

mod alpha;
mod arrangements;
mod avif;
mod cases;
mod color;
pub mod containers;
mod converted;
mod damage;
mod faces;
mod gain_boxes;
mod images;
mod metadata;
mod photo_sphere;
mod radiance;
mod same_light;
mod samples;
mod variants;

use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([
        alpha::all(),
        arrangements::all(),
        avif::all(),
        cases::all(),
        color::all(),
        converted::all(),
        damage::all(),
        faces::all(),
        gain_boxes::all(),
        metadata::all(),
        photo_sphere::all(),
        radiance::all(),
        same_light::all(),
        variants::all(),
    ])
}
