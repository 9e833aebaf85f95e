//! How cells lie on the source, and where a slab has each row, as in `shaders/kernels/resample/grid.wgsl`.

use bytemuck::{Pod, Zeroable};

use super::super::Smoothing;
use super::super::grid::Grid;
use crate::gpu::batch::Tile;
use crate::sphere::{Mapping, Projection};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CellGrid {
    pub width: u32,
    pub face_height: u32,
    pub rows_in_face: u32,
    pub block: u32,
    pub split: u32,
    pub overhang: u32,
    pub texel_area: f32,
    pub weight_per_steradian: f32,
    pub slab: u32,
    pub target_width: u32,
    pub smooth_size: [u32; 2],
    pub smooth_rows: u32,
    pub smooth_split: u32,
    pub smooth_overhang: u32,
    pub smooth_texel_area: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FineRow {
    pub slab: u32,
    pub tile: u32,
    pub row_in_tile: u32,
    pub first_column: u32,
    pub last_column: u32,
    /// 0 where texels have weights of their own.
    pub weight: f32,
    pub bend: f32,
}

impl CellGrid {
    pub fn new(grid: &Grid, smoothing: Option<&Smoothing>, target: &Mapping, slab: u32) -> Self {
        let smooth = smoothing.map_or(grid.source, |smoothing| smoothing.fine);
        Self {
            width: grid.fine.width,
            face_height: grid.fine.face_height(),
            rows_in_face: grid.rows_in_face(),
            block: grid.block,
            split: grid.split,
            overhang: grid.overhang,
            texel_area: grid.fine.texel_area as f32,
            weight_per_steradian: grid.weight_per_steradian() as f32,
            slab,
            target_width: target.width,
            smooth_size: [smooth.width, smooth.face_height()],
            smooth_rows: grid.fine.height,
            smooth_split: smoothing.map_or(1, |smoothing| smoothing.split),
            smooth_overhang: smoothing.map_or(0, |smoothing| smoothing.overhang),
            smooth_texel_area: smooth.texel_area as f32,
        }
    }
}

/// One for each fine row of the grid, and then one for each row of a smoothed map.
pub(super) fn row_table(
    grid: &Grid,
    smoothing: Option<&Smoothing>,
    slabs: &[&[Tile]],
) -> Vec<FineRow> {
    let in_span = |mapping: &Mapping, y: u32| {
        let span = mapping.span(y);
        FineRow {
            tile: y,
            first_column: span.start,
            last_column: span.end - 1,
            ..FineRow::zeroed()
        }
    };
    let source = smoothing.map_or(&grid.source, |smoothing| &smoothing.source);
    let mut stored = vec![FineRow::zeroed(); source.height as usize];
    for (slab, &tiles) in (0..).zip(slabs) {
        for (tile, place) in (0..).zip(tiles) {
            for (row_in_tile, y) in (0..place.rows).zip(place.first_row..) {
                stored[y as usize] = FineRow { slab, tile, row_in_tile, ..in_span(source, y) };
            }
        }
    }
    let mut rows = Vec::new();
    for y in 0..grid.source.height {
        let row = if smoothing.is_some() { in_span(&grid.source, y) } else { stored[y as usize] };
        rows.extend((grid.first_fine_row(y)..grid.first_fine_row(y + 1)).map(|fine| FineRow {
            weight: grid.row_weight(fine).unwrap_or(0.0),
            bend: grid.bends.get((fine / grid.block) as usize).copied().unwrap_or(0.0),
            ..row
        }));
    }
    if let Some(smoothing @ Smoothing { fine, .. }) = smoothing {
        rows.extend((0..fine.height).map(|y| FineRow {
            weight: if fine.projection == Projection::Panorama {
                fine.solid_angle(0, y) as f32
            } else {
                0.0
            },
            ..stored[smoothing.coarse_row(y) as usize]
        }));
    }
    rows
}
