//! The source on a grid of cells that suits the target.
//!
//! A source much finer than the target is summed into blocks. A coarse one is split up, so that the
//! sphere is nearly flat within each cell. A cell is its mean RGB times its weight, and that weight: the
//! solid angle of a unit of the chart's area, up to a common factor.

use std::f64::consts::PI;
use std::ops::Range;

use glam::{DMat3, DVec2};

use crate::sphere::{Mapping, Projection};

/// Blocks stay this much finer than the target's texels, so that they add little blur.
const CELLS_ACROSS_TEXEL: f64 = 2.0;

/// An angular map's weights reach zero at its rim, where a mean still needs some.
pub(super) const LEAST_WEIGHT: f32 = 3e-4;

/// A cell is `block` texels of `fine` across, and a texel of the source is `split` of them.
pub(super) struct Grid {
    pub source: Mapping,
    pub fine: Mapping,
    pub block: u32,
    pub split: u32,
    /// How much of the source's outer texels lies beyond the edges of `fine`, in its texels.
    pub overhang: u32,
    /// Texels fall on texels of their own size. All weigh 1 then, so that they are copied exactly.
    pub is_even: bool,
    /// For each row of a panorama's cells, the k of [`Self::by_area`].
    pub bends: Vec<f32>,
}

impl Grid {
    pub fn new(source: &Mapping, turn: DMat3, target: &Mapping, widest_block: u32) -> Self {
        let swaps_axes =
            turn.to_cols_array().iter().all(|value| (value - value.round()).abs() < 1e-9);
        let keeps_poles = source.projection == Projection::Cube || turn.y_axis.y.abs() > 0.5;
        let is_even = source == target && swaps_axes && keeps_poles;
        // Enough for a cell's weight to be even within 0.2%, or a panorama's to change evenly.
        let (across, least) = match source.projection {
            Projection::Panorama => (source.width.min(2 * source.height), 256),
            Projection::Cube | Projection::EdgeCube => (source.width, 256),
            _ => (source.width, 1024),
        };
        let split = if is_even {
            1
        } else {
            u32::div_ceil(least, across).min(u32::div_ceil(1 << 14, source.width))
        };
        let split =
            split.next_multiple_of(1 + u32::from(source.projection == Projection::EdgeCube));
        let (fine, overhang) = source.split(split);
        let fineness = (fine.texel_count() as f64 / target.texel_count() as f64).sqrt();
        let block =
            ((fineness / CELLS_ACROSS_TEXEL) as u32).min(across / least).clamp(1, widest_block);
        let mut grid =
            Self { source: *source, fine, block, split, overhang, is_even, bends: Vec::new() };
        if source.projection == Projection::Panorama {
            grid.bends = (0..grid.row_count()).map(|row| grid.bend(row)).collect();
        }
        grid
    }

    /// The first row of `fine` that a row of the source covers.
    pub fn first_fine_row(&self, y: u32) -> u32 {
        let (face, y) = (y / self.source.face_height(), y % self.source.face_height());
        face * self.fine.face_height() + (y * self.split).saturating_sub(self.overhang)
    }

    /// The rows of cells that some rows of the source are part of.
    pub fn rows_over(&self, rows: Range<u32>) -> Range<u32> {
        let height = self.fine.face_height();
        let row_of = |fine: u32| fine / height * self.rows_in_face() + fine % height / self.block;
        row_of(self.first_fine_row(rows.start))..row_of(self.first_fine_row(rows.end) - 1) + 1
    }

    pub fn columns(&self) -> u32 {
        self.fine.width.div_ceil(self.block)
    }

    pub fn rows_in_face(&self) -> u32 {
        self.fine.face_height().div_ceil(self.block)
    }

    pub fn row_count(&self) -> u32 {
        self.fine.height / self.fine.face_height() * self.rows_in_face()
    }

    /// The rows of `fine` in a row of cells. The last of a face may have fewer.
    pub fn fine_rows_in(&self, row: u32) -> u32 {
        self.block.min(self.fine.face_height() - row % self.rows_in_face() * self.block)
    }

    /// Of a face, in cells. The last ones may be cut short.
    pub fn extent(&self) -> DVec2 {
        DVec2::new(self.fine.width.into(), self.fine.face_height().into()) / f64::from(self.block)
    }

    /// Brings the mean weight to 1.
    pub fn weight_per_steradian(&self) -> f64 {
        self.fine.texel_count() as f64 / (4.0 * PI)
    }

    /// Of a row of `fine`, where all its texels weigh the same.
    pub fn row_weight(&self, y: u32) -> Option<f32> {
        match self.fine.projection {
            _ if self.is_even => Some(1.0),
            Projection::Panorama => {
                Some((self.fine.solid_angle(0, y) * self.weight_per_steradian()) as f32)
            }
            _ => None,
        }
    }

    /// A row of a panorama has more area toward the equator. So a point that is u down a row of height
    /// h moves to u + k·u(u − h), and equal areas of the chart are then equal solid angles there.
    pub fn by_area(&self, point: DVec2) -> DVec2 {
        let row = (point.y as u32).min(self.row_count() - 1);
        let Some(&bend) = self.bends.get(row as usize) else { return point };
        let down = point.y - f64::from(row);
        point + DVec2::Y * (f64::from(bend) * down * (down - self.height_of(row)))
    }

    fn height_of(&self, row: u32) -> f64 {
        f64::from(self.fine_rows_in(row)) / f64::from(self.block)
    }

    /// Of a row from θ − a to θ + a, the upper half has ½ − ½ cot θ tan(a/2) of the area.
    fn bend(&self, row: u32) -> f32 {
        let (height, angle) = (self.height_of(row), PI / self.extent().y);
        let theta = (f64::from(row) + height / 2.0) * angle;
        (2.0 * libm::tan(height * angle / 4.0) / libm::tan(theta) / height) as f32
    }
}
