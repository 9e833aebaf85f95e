//! Luminance with chroma, which is usually stored for every second column and row, to RGB.

use exr::math::Vec2;
use glam::{DMat3, DVec3};

use crate::color::primaries::Chromaticities;
use crate::{Error, Result};

/// The weights that OpenEXR's own reader gives the stored samples 1, 3, 5, … texels to each side.
const TAPS: [f32; 7] = [0.627123, -0.186077, 0.087929, -0.043159, 0.019597, -0.007540, 0.002128];

/// How many rows above and below a band its chroma depends on, rounded up to a stored row.
pub(super) const REACH: usize = 2 * TAPS.len();

/// Bands are tall, because the blocks within reach of an edge are decoded twice.
pub(super) const LEAST_ROWS: usize = 128;

/// The shares of R, G and B in Y.
pub(super) fn luminance_weights(primaries: Option<Chromaticities>) -> Result<[f32; 3]> {
    let points = primaries.map_or(
        [[0.64, 0.33], [0.3, 0.6], [0.15, 0.06], [0.3127, 0.329]],
        |Chromaticities { red, green, blue, white, .. }| [red, green, blue, white],
    );
    let [red, green, blue, white] = points.map(|[x, y]| DVec3::new(x, y, 1.0 - x - y));
    let to_xyz = DMat3::from_cols(red, green, blue);
    let weights = to_xyz.row(1) * (to_xyz.inverse() * white / white.y);
    if !weights.is_finite() || weights.y == 0.0 {
        return Err(Error::corrupt("the chromaticities describe no colour space"));
    }
    Ok(weights.as_vec3().to_array())
}

/// Turns rows of the planes Y, (R − Y)/Y and (B − Y)/Y, the first of them row `top`, into R, G, B.
pub(super) fn to_rgb(
    planes: &mut [f32],
    width: usize,
    top: usize,
    sampling: [Vec2<usize>; 3],
    [red_share, green_share, blue_share]: [f32; 3],
) {
    let rows = planes.len() / (3 * width);
    for (plane, sampling) in sampling.into_iter().enumerate() {
        if sampling == Vec2(2, 2) {
            let first = top % 2;
            let at = |y: usize| (3 * y + plane) * width;
            for y in (first..rows).step_by(2) {
                interpolate(&mut planes[at(y)..], width, 1);
            }
            for x in 0..width {
                interpolate(&mut planes[at(first) + x..], rows - first, 3 * width);
            }
        }
    }
    for row in planes.chunks_exact_mut(3 * width) {
        for x in 0..width {
            let luminance = row[x];
            let red = (row[width + x] + 1.0) * luminance;
            let blue = (row[2 * width + x] + 1.0) * luminance;
            row[x] = red;
            row[width + x] = (luminance - red * red_share - blue * blue_share) / green_share;
            row[2 * width + x] = blue;
        }
    }
}

/// Fills the odd ones of `count` samples that lie `stride` apart from the even ones.
fn interpolate(samples: &mut [f32], count: usize, stride: usize) {
    for odd in (1..count).step_by(2) {
        let tap = |(tap, weight): (usize, &f32)| {
            let before = (odd - 1).saturating_sub(2 * tap);
            let after = (odd + 1 + 2 * tap).min((count - 1) & !1);
            weight * (samples[before * stride] + samples[after * stride])
        };
        samples[odd * stride] = TAPS.iter().enumerate().map(tap).sum();
    }
}
