//! Directions and solid angles for a run of texels, in f32 and without a transcendental function,
//! so that the loops compile to vector code. `shaders/common/sphere.wgsl` is the twin.

use std::f32::consts::PI;

use super::RUN;
use crate::sphere::{Mapping, Projection, cube};

/// From this many cells across a face, the series for a cell's solid angle is exact to f32.
const CELLS_ACROSS_FACE: u32 = 64;

pub(crate) struct Geometry {
    pub x: [f32; RUN],
    pub y: [f32; RUN],
    pub z: [f32; RUN],
    pub solid_angle: [f32; RUN],
}

impl Geometry {
    pub fn new() -> Self {
        Self { x: [0.0; RUN], y: [0.0; RUN], z: [0.0; RUN], solid_angle: [0.0; RUN] }
    }

    /// Fills in `count` texels of a row from `first_column` on, for any mapping but a panorama's.
    /// Texels outside the map get finite values.
    #[inline(always)]
    pub fn fill(&mut self, mapping: &Mapping, first_column: u32, row: u32, count: usize) {
        let size = mapping.width as i32;
        let centre = |i: i32| (2 * i + 1 - size) as f32 / size as f32;
        let v = centre(row as i32 % size);
        let area = mapping.texel_area as f32;
        macro_rules! each_texel {
            (|$u:ident| $body:expr) => {
                for i in 0..count.min(RUN) {
                    let $u = centre(first_column as i32 + i as i32);
                    ([self.x[i], self.y[i], self.z[i]], self.solid_angle[i]) = $body;
                }
            };
        }
        match mapping.projection {
            Projection::Panorama => unreachable!("panoramas are separable"),
            Projection::Cube => {
                let face = &cube::FACES[(row / mapping.width) as usize];
                let (start, right) =
                    (face.normal.as_vec3() + face.down.as_vec3() * v, face.right.as_vec3());
                let cells = CELLS_ACROSS_FACE.div_ceil(mapping.width);
                let side = 2.0 / (mapping.width * cells) as f32;
                each_texel!(|u| {
                    let scale = 1.0 / (1.0 + u * u + v * v).sqrt();
                    let d = (start + right * u) * scale;
                    (d.to_array(), cell_solid_angle(scale, side))
                });
                if cells > 1 {
                    self.split_into_cells(centre(first_column as i32), v, cells, side, count);
                }
            }
            Projection::Angular => each_texel!(|u| {
                let (sinc, cos) = sinc_and_cos(PI * PI * (u * u + v * v).min(1.0));
                ([u * PI * sinc, -v * PI * sinc, -cos], area * PI * PI * sinc.max(0.0))
            }),
            Projection::MirrorBall => each_texel!(|u| {
                let inside = ((1.0 - u) * (1.0 + u) - v * v).max(0.0);
                let spread = 2.0 * inside.sqrt();
                ([u * spread, -v * spread, 2.0 * inside - 1.0], 4.0 * area)
            }),
            Projection::Octahedral => each_texel!(|u| {
                let y = 1.0 - u.abs() - v.abs();
                let (x, z) =
                    ((u.abs() + y.min(0.0)).copysign(u), (v.abs() + y.min(0.0)).copysign(v));
                let scale = 1.0 / (x * x + y * y + z * z).sqrt();
                ([x * scale, y * scale, z * scale], area * scale * scale * scale)
            }),
        }
    }

    /// The solid angles of a small face's texels, as sums over `cells`² cells each.
    fn split_into_cells(&mut self, first_u: f32, v: f32, cells: u32, side: f32, count: usize) {
        let offset = |cell: u32| (cell as f32 + 0.5 - cells as f32 / 2.0) * side;
        for (i, solid_angle) in self.solid_angle[..count].iter_mut().enumerate() {
            let u = first_u + (i as u32 * cells) as f32 * side;
            let cell = |s: f32, t: f32| cell_solid_angle(1.0 / (1.0 + s * s + t * t).sqrt(), side);
            let row = |t: f32| (0..cells).map(|column| cell(u + offset(column), t)).sum::<f32>();
            *solid_angle = (0..cells).map(|cell| row(v + offset(cell))).sum();
        }
    }
}

/// The solid angle of a small square on a cube face at distance r: the Jacobian r⁻³ and its
/// second-order term. The closed form is a difference of arctangents, which cancels in f32.
#[inline(always)]
fn cell_solid_angle(inverse_distance: f32, side: f32) -> f32 {
    let (q, area) = (inverse_distance * inverse_distance, side * side);
    area * q * inverse_distance * (1.0 + area / 24.0 * q * (9.0 - 15.0 * q))
}

/// sin θ / θ and cos θ from θ², for θ up to π, by their Taylor series.
#[inline(always)]
fn sinc_and_cos(theta_squared: f32) -> (f32, f32) {
    let (mut sinc, mut cos) = (1.0, 1.0);
    for n in [18.0f32, 16.0, 14.0, 12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sinc = 1.0 - theta_squared * (1.0 / (n * (n + 1.0))) * sinc;
        cos = 1.0 - theta_squared * (1.0 / (n * (n - 1.0))) * cos;
    }
    (sinc, cos)
}
