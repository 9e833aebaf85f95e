//! Linear Rec.709, in which all results are, and the curves and primaries that lead there.

pub(crate) mod curve;
pub(crate) mod primaries;

use glam::DVec3;

pub(crate) use curve::{Curve, to_srgb, to_srgb_f32};

/// CIE Y of each primary.
pub(crate) const LUMINANCE: DVec3 = DVec3::new(0.2126, 0.7152, 0.0722);

/// Moves a colour toward the grey of its own luminance: 1 leaves it as it is, and 0 gives that grey.
pub(crate) fn with_saturation(rgb: DVec3, saturation: f64) -> DVec3 {
    DVec3::splat(LUMINANCE.dot(rgb)).lerp(rgb, saturation)
}

/// The nearest colour of the same luminance and hue with no negative channel, for whatever cannot
/// hold one. Cutting that channel at 0 would add light.
pub(crate) fn within_gamut(rgb: DVec3) -> DVec3 {
    let (luminance, least) = (LUMINANCE.dot(rgb), rgb.min_element());
    if least >= 0.0 {
        rgb
    } else if luminance <= 0.0 {
        DVec3::ZERO
    } else {
        // The least channel is luminance + saturation × (least − luminance), which is to be 0.
        with_saturation(rgb, luminance / (luminance - least)).max(DVec3::ZERO)
    }
}
