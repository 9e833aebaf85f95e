//! What counts as a sun, and the search for one on a caller's device.
//!
//! A file's sun is found by `bake::lights`, which has the device select its bright texels and follows these
//! same rules on the host.

#[cfg(feature = "gpu")]
pub(crate) mod gpu;

/// A bright texel has this many times the map's mean luminance.
pub(crate) const CONTRAST: f64 = 20.0;

/// Or this many, for a sun that is clipped or veiled.
pub(crate) const FAINT_CONTRAST: f64 = 5.0;

/// Such a sun has to hold this much of all the light that is so bright, unless it was pointed at.
pub(crate) const FAINT_SUNS_SHARE: f64 = 0.9;

/// A patch with less of the map's light than this is no sun.
pub(crate) const LEAST_SHARE: f64 = 0.01;

/// Nor is a patch with a larger angular radius.
pub(crate) const LARGEST_RADIUS: f64 = 10f64.to_radians();

/// How many windows and glows a search passes over before it gives up.
pub(crate) const MOST_PASSED_OVER: usize = 6;

/// Lamps are compared by the light within this angle of a texel.
pub(crate) const NEIGHBOURHOOD: f64 = 6f64.to_radians();

/// A patch ends at a dark ring that is at least so wide.
pub(crate) const LEAST_GAP: f64 = 0.25f64.to_radians();

/// How much hotter than a sun's core a texel outside that has to be, to count as a glint.
pub(crate) const GLINT_CONTRAST: f32 = 1.05;
