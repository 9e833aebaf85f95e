//! The prefilter on the CPU. `shaders/kernels/prefilter/convolve.wgsl` derives the weights.

use std::f32::consts::SQRT_2;

use glam::Vec3;
use rayon::prelude::*;

use super::tree::{Node, Tree, start_of};
use super::{Filtering, Lobe, TILE};
use crate::Result;
use crate::kernels::Processor;
use crate::simd::vectorized;
use crate::sphere::cube::FACES;

const TEXELS: usize = (TILE * TILE) as usize;

/// Few enough texels that their normals and sums stay in registers.
const AT_ONCE: usize = 16;

/// A cube for each lobe.
pub(crate) fn on_cpu(
    on: Processor<'_>,
    leaves: &[[f32; 3]],
    filtering: &Filtering,
) -> Result<Vec<Vec<[f32; 3]>>> {
    let (tree, mut cubes) = (Tree::new(leaves, filtering)?, filtering.black_cubes()?);
    cubes.par_iter_mut().zip(&filtering.lobes).try_for_each(|(cube, &lobe)| {
        let rows = cube.par_chunks_mut((lobe.size * lobe.size.min(TILE)) as usize).enumerate();
        rows.with_max_len(1).try_for_each_init(Vec::new, |chosen, (row, texels)| {
            for column in 0..lobe.tiles_across() {
                let number = row as u32 * lobe.tiles_across() + column;
                lobe.untile(column, &tile(&tree, filtering, lobe, number, chosen), texels);
            }
            on.advance(texels.len() as u64 * Lobe::COST)
        })
    })?;
    Ok(cubes)
}

/// The direction of a point given in cells of a face, and the angle across a cell there.
fn locate(face: u32, across: u32, x: f32, y: f32) -> (Vec3, f32) {
    let (face, side) = (&FACES[face as usize], 2.0 / across as f32);
    let (s, t) = (x * side - 1.0, y * side - 1.0);
    let scale = 1.0 / (1.0 + s * s + t * t).sqrt();
    (
        (face.normal.as_vec3() + face.right.as_vec3() * s + face.down.as_vec3() * t) * scale,
        side * scale,
    )
}

fn tile(
    tree: &Tree,
    filtering: &Filtering,
    lobe: Lobe,
    number: u32,
    chosen: &mut Vec<Node>,
) -> [[f32; 3]; TEXELS] {
    let across = lobe.tiles_across();
    let (face, left, top) =
        (number / (across * across), number % across * TILE, number / across % across * TILE);
    let at =
        |x: f32, y: f32| locate(face, lobe.size, left as f32 + x + 0.5, top as f32 + y + 0.5).0;
    let last = (lobe.size.min(TILE) - 1) as f32;
    let centre = at(last / 2.0, last / 2.0);
    let corners = [at(0.0, 0.0), at(last, 0.0), at(0.0, last), at(last, last)];
    let radius = corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);

    chosen.clear();
    let mut walk = Walk {
        tree,
        opening: filtering.opening(),
        centre,
        radius,
        width: 2.0 * lobe.alpha,
        chosen,
    };
    let roots = filtering.roots_across(lobe);
    for root in 0..6 * roots * roots {
        let (x, row) = (root % roots, root / roots);
        walk.visit(row / roots, roots, x, row % roots);
    }
    let mut texels = [[0.0; 3]; TEXELS];
    for (first, texels) in (0..).step_by(AT_ONCE).zip(texels.as_chunks_mut().0) {
        let normal = |i: u32| at(((i % TILE) as f32).min(last), ((i / TILE) as f32).min(last));
        let normals = std::array::from_fn(|i| normal(first + i as u32));
        *texels = vectorized!(_ => weigh(chosen, normals, lobe.alpha));
    }
    let scale = (1.0 / lobe.integral()) as f32;
    texels.map(|sum| (Vec3::from(sum) * scale + tree.floor).into())
}

/// Chooses the cells that stand for the whole map, as seen from anywhere in a tile.
struct Walk<'a> {
    tree: &'a Tree,
    opening: f32,
    centre: Vec3,
    radius: f32,
    width: f32,
    chosen: &'a mut Vec<Node>,
}

impl Walk<'_> {
    fn visit(&mut self, face: u32, across: u32, x: u32, y: u32) {
        let (direction, side) = locate(face, across, x as f32 + 0.5, y as f32 + 0.5);
        let distance = direction.distance(self.centre) - self.radius;
        if distance - side > SQRT_2 {
            return;
        }
        let nearest = distance.max(0.0);
        let is_large = side * side
            > self.opening * self.opening * (self.width * self.width + nearest * nearest);
        if is_large && across < self.tree.leaves_across {
            for child in 0..4 {
                self.visit(face, 2 * across, 2 * x + child % 2, 2 * y + child / 2);
            }
        } else {
            let index = start_of(across) + ((face * across + y) * across + x) as usize;
            self.chosen.push(self.tree.nodes[index]);
        }
    }
}

#[inline(always)]
fn weigh(nodes: &[Node], normals: [Vec3; AT_ONCE], alpha: f32) -> [[f32; 3]; AT_ONCE] {
    let [x, y, z] = [0, 1, 2].map(|axis| normals.map(|normal| normal[axis]));
    let steepness = (1.0 - alpha * alpha) / (4.0 * alpha * alpha);
    let [mut r, mut g, mut b] = [[0.0; AT_ONCE]; 3];
    for node in nodes {
        let spread = node.spread * steepness;
        for i in 0..AT_ONCE {
            let (dx, dy, dz) =
                (x[i] - node.centre[0], y[i] - node.centre[1], z[i] - node.centre[2]);
            let chord_squared = dx * dx + dy * dy + dz * dz;
            let cos = 1.0 - 0.5 * chord_squared;
            let q = 1.0 / (1.0 + steepness * chord_squared);
            // The last factor is the lobe's Laplacian, which makes up for the cell's extent.
            let weight =
                if cos > 0.0 { cos } else { 0.0 } * q * q * (1.0 + spread * q * (4.0 - 6.0 * q));
            r[i] += weight * node.light[0];
            g[i] += weight * node.light[1];
            b[i] += weight * node.light[2];
        }
    }
    std::array::from_fn(|i| [r[i], g[i], b[i]])
}
