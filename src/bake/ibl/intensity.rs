//! The power of two that brings a map's general level into a texel format's range.

use super::Mip;
use crate::color::LUMINANCE;
use crate::write::texture::{Packing, peak};

/// What the stored texels are to be multiplied by. `lit` gives the general level, and `all` has to
/// fit.
///
/// Above the range, it is 1 as long as a sun that held all of the light would need only a few
/// degrees to spread over. Below, as long as dark parts of the map keep their digits. Otherwise it
/// takes the mean luminance to between ½ and 1.
pub(super) fn intensity(lit: &Mip, all: &[&Mip], packing: Packing) -> f64 {
    let (dimmest, brightest) = match packing {
        Packing::Rgbd => (1.0 / 64.0, 4.0),
        _ => (1.0 / 1024.0, 16.0),
    };
    let level = LUMINANCE.dot(lit.mean());
    let overflows = |mip: &&Mip| peak(&mip.texels) > packing.largest();
    if level > 0.0 && level < dimmest || level > brightest && all.iter().any(overflows) {
        // Within what a float holds, either way up.
        libm::exp2(libm::log2(level).ceil().clamp(-126.0, 126.0))
    } else {
        1.0
    }
}
