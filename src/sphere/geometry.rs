//! Directions and solid angles for a run of texels, in f32 and without a transcendental function,
//! so that the loops compile to vector code. `shaders/common/sphere/` is the twin.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec3;

use super::{Mapping, Projection, cube};

/// The texels of a row that a kernel holds as floats at a time. They stay in the L1 cache, and
/// each lane's f32 sum stays short.
pub(crate) const RUN: usize = 512;

/// From this many cells across a face, the series for a cell's solid angle is exact to f32.
const CELLS_ACROSS_FACE: u32 = 64;

/// The same for an octahedral map.
const CELLS_ACROSS_OCTAHEDRON: u32 = 16;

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
        let steps = mapping.steps_across();
        let grid_point = |i: i32| (2 * i + 1 - size) as f32 / steps as f32;
        // Half a texel has its centre a quarter of a step from the edge.
        let farthest = 1.0 - 0.5 / steps as f32;
        let centre = |i: i32| grid_point(i).max(-farthest).min(farthest);
        let v = centre(row as i32 % size);
        let area = mapping.texel_area as f32;
        macro_rules! each_texel {
            (|$u:ident| $body:expr) => {
                for i in 0..count.min(RUN) {
                    let $u = grid_point(first_column as i32 + i as i32);
                    ([self.x[i], self.y[i], self.z[i]], self.solid_angle[i]) = $body;
                }
            };
        }
        match mapping.projection {
            Projection::Panorama => unreachable!("panoramas are separable"),
            Projection::Cube | Projection::EdgeCube => {
                let face = &cube::FACES[(row / mapping.width) as usize];
                let (start, right) =
                    (face.normal.as_vec3() + face.down.as_vec3() * v, face.right.as_vec3());
                let cells = CELLS_ACROSS_FACE.div_ceil(steps);
                let side = 2.0 / (steps * cells) as f32;
                let texel = |u: f32| {
                    let scale = 1.0 / (1.0 + u * u + v * v).sqrt();
                    let d = (start + right * u) * scale;
                    (d.to_array(), cell_solid_angle(scale, side))
                };
                each_texel!(|u| texel(u));
                // A texel that is centred on an edge has half of its cells beyond it.
                let has_halves = steps < mapping.width;
                let split = Split::new(steps, if has_halves { cells + cells % 2 } else { cells });
                let (first_u, v) = (grid_point(first_column as i32), grid_point(row as i32 % size));
                let edges = [0, steps].map(|x| x.wrapping_sub(first_column) as usize);
                for i in edges.into_iter().filter(|&i| has_halves && i < count) {
                    [self.x[i], self.y[i], self.z[i]] =
                        texel(centre(first_column as i32 + i as i32)).0;
                    self.add_up_cells(i..i + 1, first_u, v, split, face_cell);
                }
                if cells > 1 || v.abs() == 1.0 {
                    self.add_up_cells(0..count, first_u, v, split, face_cell);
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
            Projection::Octahedral => {
                let side = 2.0 / size as f32;
                each_texel!(|u| {
                    let point = on_octahedron(u.abs(), v.abs());
                    let d = point * (1.0 / point.length());
                    ([d.x.copysign(u), d.y, d.z.copysign(v)], octahedron_cell(u, v, side))
                });
                let cells = CELLS_ACROSS_OCTAHEDRON.div_ceil(steps);
                let split = Split::new(steps, cells + steps * cells % 2);
                if split.cells > 1 {
                    let first_u = centre(first_column as i32);
                    self.add_up_cells(0..count, first_u, v, split, octahedron_cell);
                }
            }
        }
    }

    /// Some texels' solid angles, as sums over their cells. `cell` takes a centre and a side.
    fn add_up_cells(
        &mut self,
        texels: Range<usize>,
        first_u: f32,
        v: f32,
        Split { cells, side }: Split,
        cell: impl Fn(f32, f32, f32) -> f32,
    ) {
        let offset = |cell: u32| (cell as f32 + 0.5 - cells as f32 / 2.0) * side;
        for i in texels {
            let u = first_u + (i as u32 * cells) as f32 * side;
            let row = |t: f32| (0..cells).map(|x| cell(u + offset(x), t, side)).sum::<f32>();
            self.solid_angle[i] = (0..cells).map(|y| row(v + offset(y))).sum();
        }
    }
}

/// A texel as `cells`² cells with this side.
#[derive(Clone, Copy)]
struct Split {
    cells: u32,
    side: f32,
}

impl Split {
    #[inline(always)]
    fn new(steps_across: u32, cells: u32) -> Self {
        Self { cells, side: 2.0 / (steps_across * cells) as f32 }
    }
}

fn face_cell(s: f32, t: f32, side: f32) -> f32 {
    let is_on_face = s.abs().max(t.abs()) < 1.0;
    if is_on_face { cell_solid_angle(1.0 / (1.0 + s * s + t * t).sqrt(), side) } else { 0.0 }
}

/// For u and v from 0 to 1.
#[inline(always)]
fn on_octahedron(u: f32, v: f32) -> Vec3 {
    let y = 1.0 - u - v;
    let fold = if y < 0.0 { y } else { 0.0 };
    Vec3::new(u + fold, y, v + fold)
}

/// The two triangles of `sphere::octahedron`, with two terms of the arctangent's series.
#[inline(always)]
fn octahedron_cell(u: f32, v: f32, side: f32) -> f32 {
    let (u, v, half) = (u.abs(), v.abs(), side / 2.0);
    let (b, c) = (on_octahedron(u + half, v - half), on_octahedron(u - half, v + half));
    let (near, far) = (on_octahedron(u - half, v - half), on_octahedron(u + half, v + half));
    triangle(near, b, c, side) + triangle(far, b, c, side)
}

#[inline(always)]
fn triangle(a: Vec3, b: Vec3, c: Vec3, side: f32) -> f32 {
    let (la, lb, lc) = (a.length(), b.length(), c.length());
    let tangent = side * side / (la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb);
    tangent * (2.0 - 2.0 / 3.0 * tangent * tangent)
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
