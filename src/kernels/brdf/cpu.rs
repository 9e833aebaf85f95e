//! The split-sum table on the CPU, a row for each task. The shader has the formulas.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{BRDF_SIZE, SPOKES, brdf_points};
use crate::simd::vectorized;

const SIZE: usize = BRDF_SIZE as usize;

/// For each texel, the directional albedo and its part under Schlick's (1 − v·h)⁵.
pub(super) fn brdf() -> &'static [[f32; 2]] {
    static TABLE: OnceLock<Vec<[f32; 2]>> = OnceLock::new();
    // It is made outside the lock, as a thread that waits for rows may start on another job.
    TABLE.get().unwrap_or_else(|| {
        let points = brdf_points();
        let table = (0..SIZE)
            .into_par_iter()
            .flat_map_iter(|y| vectorized!(_ => row(y, &points)))
            .collect();
        TABLE.get_or_init(|| table)
    })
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
    for ring in points.chunks(SPOKES as usize) {
        let [height, _, _, weight] = ring[0];
        let hz = view_z.map(|z| (1.0 + z) * height);
        let radius: [f32; SIZE] = std::array::from_fn(|x| {
            let z = hz[x] - view_z[x];
            alpha * ((1.0 - z) * (1.0 + z)).abs().sqrt()
        });
        let (mut unmasked_sum, mut grazing_sum) = ([0.0; SIZE], [0.0; SIZE]);
        let shift = view_x.map(|x| alpha * x);
        let level: [f32; SIZE] = std::array::from_fn(|x| hz[x] * cos_v[x]);
        for &[_, cos, sin, _] in ring {
            for x in 0..SIZE {
                let (hx, hy) = (radius[x] * cos + shift[x], radius[x] * sin);
                let scale = 1.0 / (hx * hx + hy * hy + hz[x] * hz[x]).sqrt();
                let v_dot_h = (hx * sin_v[x] + level[x]) * scale;
                let cos_l = 2.0 * v_dot_h * hz[x] * scale - cos_v[x];
                let cos_l = if cos_l > 0.0 { cos_l } else { 0.0 };
                let unmasked = cos_l / (cos_l * length_v[x] + cos_v[x] * stretched(cos_l));
                let grazing = 1.0 - v_dot_h;
                unmasked_sum[x] += unmasked;
                grazing_sum[x] +=
                    (unmasked * grazing) * ((grazing * grazing) * (grazing * grazing));
            }
        }
        for x in 0..SIZE {
            let factor = weight * (cos_v[x] + length_v[x]);
            albedo[x] += unmasked_sum[x] * factor;
            bias[x] += grazing_sum[x] * factor;
        }
    }
    std::array::from_fn(|x| [albedo[x], bias[x]])
}
