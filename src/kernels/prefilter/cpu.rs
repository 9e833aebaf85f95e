//! The prefilter on the CPU. `shaders/kernels/prefilter/convolve.wgsl` derives the weights.

use std::f32::consts::SQRT_2;

use glam::{Vec3, Vec4};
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

/// The direction of a point given in cells of a face.
fn locate(face: u32, across: u32, x: f32, y: f32) -> Vec3 {
    let (face, side) = (&FACES[face as usize], 2.0 / across as f32);
    let (s, t) = (x * side - 1.0, y * side - 1.0);
    (face.normal.as_vec3() + face.right.as_vec3() * s + face.down.as_vec3() * t).normalize()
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
    let at = |x: f32, y: f32| locate(face, lobe.size, left as f32 + x + 0.5, top as f32 + y + 0.5);
    let last = (lobe.size.min(TILE) - 1) as f32;
    let centre = at(last / 2.0, last / 2.0);
    let corners = [at(0.0, 0.0), at(last, 0.0), at(0.0, last), at(last, last)];
    let radius = corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max);

    chosen.clear();
    let mut walk = Walk {
        tree,
        opening: filtering.opening(),
        on_face: [Vec4::ZERO; 3],
        radius,
        width: 2.0 * lobe.alpha,
        chosen,
    };
    let roots = filtering.roots_across(lobe) / 2;
    for (face, axes) in (0..).zip(&FACES) {
        let axes = [axes.right, axes.down, axes.normal].map(|axis| axis.as_vec3());
        walk.on_face = axes.map(|axis| Vec4::splat(axis.dot(centre)));
        (0..roots * roots).for_each(|root| walk.open(face, roots, root % roots, root / roots));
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
    /// The tile's centre along the right, the down and the normal of the face that is being walked.
    on_face: [Vec4; 3],
    radius: f32,
    width: f32,
    chosen: &'a mut Vec<Node>,
}

impl Walk<'_> {
    /// Looks at a cell's four children at once.
    fn open(&mut self, face: u32, across: u32, x: u32, y: u32) {
        let (across, x, y, [right, down, normal]) = (2 * across, 2 * x, 2 * y, self.on_face);
        let step = 2.0 / across as f32;
        let s = (Vec4::new(0.5, 1.5, 0.5, 1.5) + x as f32) * step - 1.0;
        let t = (Vec4::new(0.5, 0.5, 1.5, 1.5) + y as f32) * step - 1.0;
        let scale = (1.0 + s * s + t * t).sqrt().recip();
        let [a, b, c] = [s * scale - right, t * scale - down, scale - normal];
        let (distance, side) = ((a * a + b * b + c * c).sqrt() - self.radius, scale * step);
        let nearest = distance.max(Vec4::ZERO);
        let reach = (nearest * nearest + self.width * self.width) * (self.opening * self.opening);
        let is_lit = (distance - side).cmple(Vec4::splat(SQRT_2)).bitmask();
        let is_large =
            (side * side).cmpgt(reach).bitmask() * u32::from(across < self.tree.leaves_across);

        let first = start_of(across) + ((face * across + y) * across + x) as usize;
        let [upper, lower] =
            [first, first + across as usize].map(|at| &self.tree.nodes[at..at + 2]);
        let children = [upper[0], upper[1], lower[0], lower[1]];
        if is_lit & !is_large == 0b1111 {
            return self.chosen.extend_from_slice(&children);
        }
        for child in (0..4).filter(|child| is_lit >> child & 1 == 1) {
            match is_large >> child & 1 == 1 {
                true => self.open(face, across, x + child % 2, y + child / 2),
                false => self.chosen.push(children[child as usize]),
            }
        }
    }
}

#[inline(always)]
fn weigh(nodes: &[Node], normals: [Vec3; AT_ONCE], alpha: f32) -> [[f32; 3]; AT_ONCE] {
    let [x, y, z] = [0, 1, 2].map(|axis| normals.map(|normal| normal[axis]));
    let steepness = (1.0 - alpha * alpha) / (4.0 * alpha * alpha);
    let [mut r, mut g, mut b] = [[0.0; AT_ONCE]; 3];
    for node in nodes {
        let [linear, square] = [4.0, 6.0].map(|factor| factor * steepness * node.spread);
        for i in 0..AT_ONCE {
            let (dx, dy, dz) =
                (x[i] - node.centre[0], y[i] - node.centre[1], z[i] - node.centre[2]);
            let chord_squared = dx * dx + dy * dy + dz * dz;
            let twice_cos = 2.0 - chord_squared;
            let q = 1.0 / (1.0 + steepness * chord_squared);
            // The last factor is the lobe's Laplacian, which makes up for the cell's extent.
            let weight = (if twice_cos > 0.0 { twice_cos } else { 0.0 })
                * (q * q)
                * (1.0 + q * (linear - square * q));
            r[i] += weight * node.light[0];
            g[i] += weight * node.light[1];
            b[i] += weight * node.light[2];
        }
    }
    std::array::from_fn(|i| [r[i], g[i], b[i]].map(|sum| sum / 2.0))
}
