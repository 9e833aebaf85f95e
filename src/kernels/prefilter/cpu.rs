//! The prefilter on the CPU. `shaders/kernels/prefilter/convolve.wgsl` derives the weights.

use std::f32::consts::SQRT_2;

use glam::Vec3;
use rayon::prelude::*;

use super::{Lobe, Node, OPENING, ROOTS_ACROSS, TILE, Tree};
use crate::simd::vectorized;
use crate::sphere::cube::FACES;
use crate::{Cancellation, Result};

const TEXELS: usize = (TILE * TILE) as usize;

/// Few enough texels that their normals and sums stay in registers.
const AT_ONCE: usize = 16;

/// A cube for each lobe.
pub(super) fn prefilter(
    tree: &Tree,
    lobes: &[Lobe],
    cancellation: &Cancellation,
) -> Result<Vec<Vec<[f32; 3]>>> {
    let cube = |&lobe: &Lobe| {
        let tiles = (0..lobe.tile_count()).into_par_iter();
        let tiles = tiles.map_init(Vec::new, |chosen, number| {
            if cancellation.is_cancelled() {
                [[0.0; 3]; TEXELS]
            } else {
                tile(tree, lobe, number, chosen)
            }
        });
        lobe.untile(tiles.collect::<Vec<_>>().as_flattened(), tree)
    };
    let cubes = lobes.par_iter().map(cube).collect();
    cancellation.check().map(|()| cubes)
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

fn tile(tree: &Tree, lobe: Lobe, number: u32, chosen: &mut Vec<Node>) -> [[f32; 3]; TEXELS] {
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
    let mut walk = Walk { tree, centre, radius, width: 2.0 * lobe.alpha, chosen };
    for root in 0..6 * ROOTS_ACROSS * ROOTS_ACROSS {
        let (x, row) = (root % ROOTS_ACROSS, root / ROOTS_ACROSS);
        walk.visit(row / ROOTS_ACROSS, ROOTS_ACROSS, x, row % ROOTS_ACROSS);
    }
    let mut texels = [[0.0; 3]; TEXELS];
    for (first, texels) in (0..).step_by(AT_ONCE).zip(texels.as_chunks_mut().0) {
        let normal = |i: u32| at(((i % TILE) as f32).min(last), ((i / TILE) as f32).min(last));
        let normals = std::array::from_fn(|i| normal(first + i as u32));
        *texels = vectorized!(_ => weigh(chosen, normals, lobe.alpha));
    }
    texels
}

/// Chooses the cells that stand for the whole map, as seen from anywhere in a tile.
struct Walk<'a> {
    tree: &'a Tree,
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
        let is_large =
            side * side > OPENING * OPENING * (self.width * self.width + nearest * nearest);
        if is_large && across < self.tree.leaves_across {
            for child in 0..4 {
                self.visit(face, 2 * across, 2 * x + child % 2, 2 * y + child / 2);
            }
        } else {
            let index = Tree::start_of(across) + ((face * across + y) * across + x) as usize;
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
