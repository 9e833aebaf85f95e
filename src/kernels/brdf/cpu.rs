//! The split-sum table on the CPU, a row for each task. The shader has the formulas.

use rayon::prelude::*;

use super::{BRDF_SIZE, brdf_points};
use crate::simd::vectorized;

const SIZE: usize = BRDF_SIZE as usize;

/// For each texel, the directional albedo and its part under Schlick's (1 − v·h)⁵.
pub(super) fn brdf() -> Vec<[f32; 2]> {
    let points = brdf_points();
    (0..SIZE).into_par_iter().flat_map_iter(|y| vectorized!(_ => row(y, &points))).collect()
}

#[inline(always)]
fn row(y: usize, points: &[[f32; 4]]) -> [[f32; 2]; SIZE] {
    let centre = |i: usize| (i as f32 + 0.5) / SIZE as f32;
    let alpha = centre(y) * centre(y);
    let stretched = |cos: f32| (alpha * alpha + (1.0 - alpha * alpha) * cos * cos).sqrt();
    let cos_v: [f32; SIZE] = std::array::from_fn(centre);
    let (sin_v, length_v) = (cos_v.map(|cos| (1.0 - cos * cos).sqrt()), cos_v.map(stretched));
    let view_x: [f32; SIZE] = std::array::from_fn(|x| alpha * sin_v[x] / length_v[x]);
    let view_z: [f32; SIZE] = std::array::from_fn(|x| cos_v[x] / length_v[x]);
    let (mut albedo, mut bias) = ([0.0; SIZE], [0.0; SIZE]);
    for &[height, cos, sin, weight] in points {
        for x in 0..SIZE {
            let hz = (1.0 + view_z[x]) * height;
            let z = hz - view_z[x];
            let ring = ((1.0 - z) * (1.0 + z)).abs().sqrt();
            let (hx, hy) = (alpha * (ring * cos + view_x[x]), alpha * ring * sin);
            let scale = 1.0 / (hx * hx + hy * hy + hz * hz).sqrt();
            let v_dot_h = (hx * sin_v[x] + hz * cos_v[x]) * scale;
            let cos_l = 2.0 * v_dot_h * hz * scale - cos_v[x];
            let cos_l = if cos_l > 0.0 { cos_l } else { 0.0 };
            let unmasked = weight * cos_l * (cos_v[x] + length_v[x])
                / (cos_l * length_v[x] + cos_v[x] * stretched(cos_l));
            let grazing = 1.0 - v_dot_h;
            albedo[x] += unmasked;
            bias[x] += unmasked * (grazing * grazing) * (grazing * grazing) * grazing;
        }
    }
    std::array::from_fn(|x| [albedo[x], bias[x]])
}
