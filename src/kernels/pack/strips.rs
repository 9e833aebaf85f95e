//! How an image is cut up: each face into strips of rows, and each strip into tiles.

use std::ops::Range;

use crate::sphere::Mapping;

pub(crate) const TILE_SIDE: u32 = 32;

/// Strips and tiles are numbered from the top left, through all faces.
#[derive(Clone, Copy)]
pub(crate) struct Strips {
    pub width: u32,
    pub face_height: u32,
    faces: u32,
}

impl Strips {
    pub fn of(image: &Mapping) -> Self {
        let face_height = image.face_height().min(image.height);
        Self { width: image.width, face_height, faces: image.height / face_height }
    }

    pub fn in_face(self) -> u32 {
        self.face_height.div_ceil(TILE_SIDE)
    }

    pub fn count(self) -> u32 {
        self.faces * self.in_face()
    }

    pub fn tiles_across(self) -> u32 {
        self.width.div_ceil(TILE_SIDE)
    }

    #[cfg(feature = "gpu")]
    pub fn tallest(self) -> u32 {
        self.face_height.min(TILE_SIDE)
    }

    /// The texels of the tallest strip.
    #[cfg(feature = "gpu")]
    pub fn room(self) -> u32 {
        self.width * self.tallest()
    }

    /// The last strip of a face may be a short one.
    pub fn rows(self, strip: u32) -> Range<u32> {
        let (top, first) =
            (strip / self.in_face() * self.face_height, strip % self.in_face() * TILE_SIDE);
        top + first..top + self.face_height.min(first + TILE_SIDE)
    }

    /// Its columns and its rows.
    pub fn tile(self, tile: u32) -> (Range<u32>, Range<u32>) {
        let left = tile % self.tiles_across() * TILE_SIDE;
        (left..self.width.min(left + TILE_SIDE), self.rows(tile / self.tiles_across()))
    }
}
