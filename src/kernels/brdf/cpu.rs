//! The split-sum table on the CPU, a row for each task. The shader has the formulas.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{SPOKES, brdf_points};
use crate::simd::vectorized;

/// So many texels of a row are made at once.
const RUN: usize = 128;

/// For each texel, the directional albedo and its part under Schlick's (1 − v·h)⁵. `size` is a power of two.
pub(super) fn brdf(size: usize) -> &'static [[f32; 2]] {
    static TABLES: [OnceLock<Vec<[f32; 2]>>; 16] = [const { OnceLock::new() }; 16];
    let kept = &TABLES[size.ilog2() as usize];
    // It is made outside the lock, as a thread that waits for rows may start on another job.
    kept.get().unwrap_or_else(|| {
        let points = brdf_points();
        let starts = (0..size * size).into_par_iter().step_by(size.min(RUN));
        let runs = starts.map(|at| vectorized!(_ => run([at % size, at / size], size, &points)));
        let table = runs.flat_map_iter(|run| run.into_iter().take(size)).collect();
        kept.get_or_init(|| table)
    })
}

#[inline(always)]
fn run([left, y]: [usize; 2], size: usize, points: &[[f32; 4]]) -> [[f32; 2]; RUN] {
    let centre = |i: usize| (i as f32 + 0.5) / size as f32;
    let alpha = centre(y) * centre(y);
    let stretched = |cos: f32| (alpha * alpha + (1.0 - alpha * alpha) * cos * cos).sqrt();
    let cos_v: [f32; RUN] = std::array::from_fn(|x| centre((left + x) % size));
    let (sin_v, length_v) = (cos_v.map(|cos| (1.0 - cos * cos).sqrt()), cos_v.map(stretched));
    let view_x: [f32; RUN] = std::array::from_fn(|x| alpha * sin_v[x] / length_v[x]);
    let view_z: [f32; RUN] = std::array::from_fn(|x| cos_v[x] / length_v[x]);
    let (mut albedo, mut bias) = ([0.0; RUN], [0.0; RUN]);
    for ring in points.chunks(SPOKES as usize) {
        let [height, _, _, weight] = ring[0];
        let hz = view_z.map(|z| (1.0 + z) * height);
        let radius: [f32; RUN] = std::array::from_fn(|x| {
            let z = hz[x] - view_z[x];
            alpha * ((1.0 - z) * (1.0 + z)).abs().sqrt()
        });
        let (mut unmasked_sum, mut grazing_sum) = ([0.0; RUN], [0.0; RUN]);
        let shift = view_x.map(|x| alpha * x);
        let level: [f32; RUN] = std::array::from_fn(|x| hz[x] * cos_v[x]);
        for &[_, cos, sin, _] in ring {
            for x in 0..RUN {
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
        for x in 0..RUN {
            let factor = weight * (cos_v[x] + length_v[x]);
            albedo[x] += unmasked_sum[x] * factor;
            bias[x] += grazing_sum[x] * factor;
        }
    }
    std::array::from_fn(|x| [albedo[x], bias[x]])
}
