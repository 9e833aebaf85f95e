//! Makes a tile of the target from a window of cells.

use glam::{DVec4, Vec4};

use super::quads::{PatchCells, Quads};
use super::window::CellWindow;
use crate::kernels::pack::FloatTile;
use crate::kernels::resample::grid::Grid;
use crate::kernels::resample::plan::TilePlan;
use crate::simd::{LANES, vectorized};
use crate::sphere::Geometry;

/// One thread's scratch memory.
pub(super) struct Averager {
    cells: Vec<[Vec4; LANES]>,
    geometry: Geometry,
    quads: Quads,
    tile: FloatTile,
}

impl Averager {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            geometry: Geometry::new(),
            quads: Quads::new(),
            tile: FloatTile::BLACK,
        }
    }

    pub fn make(&mut self, grid: &Grid, plan: &TilePlan, window: &CellWindow) -> &mut FloatTile {
        for patch in &plan.patches {
            let ([left, top], [columns, rows]) =
                (patch.first_cell, patch.cells.map(|count| count as usize));
            let vectors = columns.div_ceil(LANES);
            self.reserve(vectors * rows);
            vectorized!(_ => for (y, cells) in (top..).zip(self.cells.chunks_exact_mut(vectors).take(rows)) {
                window.row(y).load(grid, left, cells, &mut self.geometry);
            });
            let bends = grid.bends.get(top as usize..top as usize + rows);
            let cells =
                PatchCells { cells: self.cells.as_flattened(), stride: vectors * LANES, bends };
            vectorized!(simd => self.quads.average(simd, patch, &cells, &mut self.tile));
        }
        vectorized!(_ => for texel in &plan.traced {
            let mut sum = DVec4::ZERO;
            for run in &plan.runs[texel.first_run as usize..][..texel.run_count as usize] {
                let ([x, y], areas) = (run.first_cell, &plan.areas[run.first_area as usize..][..run.count as usize]);
                self.reserve(areas.len().div_ceil(LANES));
                let cells = &mut self.cells[..areas.len().div_ceil(LANES)];
                window.row(y).load(grid, x, cells, &mut self.geometry);
                for (cell, &area) in cells.as_flattened().iter().zip(areas) {
                    sum += cell.as_dvec4() * f64::from(area);
                }
            }
            self.tile.set(texel.place, (sum / sum.w).as_vec4().truncate().into());
        });
        &mut self.tile
    }

    #[inline(always)]
    fn reserve(&mut self, vectors: usize) {
        if self.cells.len() < vectors {
            self.cells.resize(vectors, [Vec4::ZERO; LANES]);
        }
    }
}
