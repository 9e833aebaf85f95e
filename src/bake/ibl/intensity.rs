//! The power of two that brings a map's general level into a texel format's range.

use std::f64::consts::PI;

use glam::Vec3;

use super::Mip;
use crate::color::LUMINANCE;
use crate::kernels::pack::Tally;

/// Of a cube.
#[derive(Clone, Copy)]
pub(super) struct Brightness {
    /// ∫ luminance dω.
    light: f64,
    peak: f32,
}

impl Brightness {
    pub fn of(cube: &Mip) -> Self {
        Self { light: LUMINANCE.dot(cube.light()), peak: cube.peak() }
    }

    /// Whether the steps of 2⁻²⁴ that texels take near 0 are over 1% of its mean.
    pub fn is_lost_at(self, intensity: f64) -> bool {
        self.light > 0.0 && self.light / (4.0 * PI) / intensity < 6e-6
    }

    pub fn of_tally(tally: &Tally) -> Self {
        Self { light: LUMINANCE.dot(Vec3::from(tally.light).as_dvec3()), peak: tally.peak() }
    }
}

/// [`intensity`] for the cubes of each probe of an array. The brightest gives the general level.
pub(super) fn intensity_of_array(probes: &[Vec<Brightness>], largest: f32) -> f64 {
    let levels = probes.iter().filter_map(|cubes| cubes.first());
    let brightest = levels.max_by(|a, b| a.light.total_cmp(&b.light));
    intensity(
        &Vec::from_iter(brightest.into_iter().chain(probes.iter().flatten()).copied()),
        largest,
    )
}

/// What texels that end at `largest` are to be multiplied by. The first cube gives the general level, and
/// all have to fit.
///
/// Above the range, it is 1 as long as a sun that held all of the light would need only a few
/// degrees to spread over. Below, as long as dark parts of the map keep their digits. Otherwise it
/// takes the mean luminance to between ½ and 1.
pub(super) fn intensity(cubes: &[Brightness], largest: f32) -> f64 {
    let (dimmest, brightest) = match largest {
        f32::MAX => return 1.0,
        ..128.0 => (1.0 / 64.0, 2.0),
        ..256.0 => (1.0 / 64.0, 4.0),
        _ => (1.0 / 1024.0, 16.0),
    };
    // A little less, so that rounding does not decide for a map whose level is a power of two.
    let level = cubes.first().map_or(0.0, |lit| lit.light / (4.0 * PI) * 0.9999);
    let overflows = cubes.iter().any(|cube| cube.peak > largest);
    if level > 0.0 && level < dimmest || level > brightest && overflows {
        // Within what a float holds, either way up.
        libm::exp2(libm::log2(level).ceil().clamp(-126.0, 126.0))
    } else {
        1.0
    }
}
