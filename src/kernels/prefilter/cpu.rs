//! The prefilter on the CPU. `shaders/kernels/prefilter/convolve.wgsl` derives the weights.

use glam::Vec3;
use rayon::prelude::*;

use super::tree::{Node, Tree, start_of};
use super::walk::{Cell, Chosen, Square, walk};
use super::{Filtering, Lobe, TILE};
use crate::Result;
use crate::kernels::Processor;
use crate::simd::vectorized;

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

struct Gathered<'a> {
    tree: &'a [Node],
    nodes: &'a mut Vec<Node>,
}

fn index_of(Cell { across, face, x, y }: Cell) -> usize {
    start_of(across) + ((face * across + y) * across + x) as usize
}

impl Chosen for Gathered<'_> {
    fn take(&mut self, cell: Cell) {
        self.nodes.push(self.tree[index_of(cell)]);
    }

    fn take_four(&mut self, first: Cell) {
        let [upper, lower] =
            [0, first.across as usize].map(|down| &self.tree[index_of(first) + down..][..2]);
        self.nodes.extend_from_slice(&[upper[0], upper[1], lower[0], lower[1]]);
    }
}

fn tile(
    tree: &Tree,
    filtering: &Filtering,
    lobe: Lobe,
    number: u32,
    chosen: &mut Vec<Node>,
) -> [[f32; 3]; TEXELS] {
    let across = lobe.tiles_across();
    let corner = [number % across * TILE, number / across % across * TILE];
    let square =
        Square { lobe, face: number / (across * across), corner, side: lobe.size.min(TILE) };
    chosen.clear();
    walk(filtering, square, &mut Gathered { tree: &tree.nodes, nodes: chosen });
    let (last, at) = ((square.side - 1) as f32, |x, y| square.direction(x, y));
    let mut texels = [[0.0; 3]; TEXELS];
    for (first, texels) in (0..).step_by(AT_ONCE).zip(texels.as_chunks_mut().0) {
        let normal = |i: u32| at(((i % TILE) as f32).min(last), ((i / TILE) as f32).min(last));
        let normals = std::array::from_fn(|i| normal(first + i as u32));
        *texels = vectorized!(_ => weigh(chosen, normals, lobe.alpha));
    }
    let scale = (1.0 / lobe.integral()) as f32;
    texels.map(|sum| (Vec3::from(sum) * scale + tree.floor).into())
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
