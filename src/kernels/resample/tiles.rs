//! The target in tiles, and the rows of the source that each may need.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DMat3, DVec2};

use super::cells::Grid;
use crate::sphere::{Mapping, Projection};

pub(super) const TILE_SIDE: u32 = 32;

/// Enough for a task to be worth its start.
const TILES_AT_ONCE: usize = 16;

/// It lies within one face.
pub(super) struct TargetTile {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
}

/// Tiles that need about the same rows of cells.
pub(super) struct TileTask {
    pub tiles: Vec<TargetTile>,
    pub cell_rows: Range<u32>,
}

/// In the order of their first rows of cells.
pub(super) fn tasks(target: &Mapping, to_source: DMat3, grid: &Grid) -> Vec<TileTask> {
    let pieces = |span: Range<u32>| {
        span.clone()
            .step_by(TILE_SIDE as usize)
            .map(move |start| start..span.end.min(start + TILE_SIDE))
    };
    let faces = (0..target.height).step_by(target.face_height() as usize);
    let strips = faces.flat_map(|top| pieces(top..top + target.face_height()));
    let tiles = strips.flat_map(|rows| {
        pieces(0..target.width).map(move |columns| TargetTile { columns, rows: rows.clone() })
    });
    let mut tiles =
        Vec::from_iter(tiles.map(|tile| (cell_rows(&tile, target, to_source, grid), tile)));
    tiles.sort_by_key(|(rows, _)| rows.start);
    // Small targets are cut finer, so that every thread has some of them.
    let at_once = (tiles.len() / 256).clamp(1, TILES_AT_ONCE);
    let mut tasks = Vec::<TileTask>::new();
    for (cell_rows, tile) in tiles {
        match tasks.last_mut().filter(|task| task.tiles.len() < at_once) {
            Some(task) => {
                task.cell_rows.end = task.cell_rows.end.max(cell_rows.end);
                task.tiles.push(tile);
            }
            None => tasks.push(TileTask { tiles: vec![tile], cell_rows }),
        }
    }
    tasks
}

/// A panorama's rows are circles of latitude, so a cap around the tile bounds them. Any row of another
/// map may be needed.
fn cell_rows(tile: &TargetTile, target: &Mapping, to_source: DMat3, grid: &Grid) -> Range<u32> {
    if grid.fine.projection != Projection::Panorama {
        return 0..grid.row_count();
    }
    // The most that a step of one texel turns by. On an octahedron, a step of √2 · 2/width can lie 1/√3
    // from the centre.
    let (width, height) = (f64::from(target.width), f64::from(target.height));
    let step = match target.projection {
        Projection::Panorama => (TAU / width).max(PI / height),
        Projection::Cube => 2.0 / width,
        _ => 5.0 / width,
    };
    let radius = step * (tile.columns.len() + tile.rows.len()) as f64 / 2.0;
    let middle = |span: &Range<u32>| f64::from(span.start + span.end) / 2.0;
    let centre =
        to_source * target.direction_at(DVec2::new(middle(&tile.columns), middle(&tile.rows)));
    let rows_per_radian = f64::from(grid.fine.height) / f64::from(grid.block) / PI;
    let theta = libm::acos(centre.y.clamp(-1.0, 1.0));
    let [first, last] =
        [theta - radius, theta + radius].map(|theta| (theta * rows_per_radian) as u32);
    first.saturating_sub(1)..(last + 2).min(grid.row_count())
}
