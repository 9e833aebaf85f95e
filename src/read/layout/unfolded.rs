//! Cubes unfolded into one image: crosses, strips and OpenEXR's own column.

use crate::read::rows::{Orientation, Turner};
use crate::texels::{Band, SampleFormat, Sink, Texels};
use crate::{Layout, Result, Shape};

/// The column and row of a face's cell, and how the face is stored there.
type Cell = (u32, u32, Orientation);

const UP: Orientation = Orientation::UPRIGHT;
const MIRRORED: Orientation = Orientation::FLIP_X;
const HALF_TURN: Orientation = Orientation::HALF_TURN;

/// Each layout's columns and rows, and its cells for +X −X +Y −Y +Z −Z.
#[rustfmt::skip]
const NETS: [(Layout, (u32, u32), [Cell; 6]); 5] = [
    (Layout::Cross, (4, 3), [(2, 1, UP), (0, 1, UP), (1, 0, UP), (1, 2, UP), (1, 1, UP), (3, 1, UP)]),
    (Layout::Cross, (3, 4), [(2, 1, UP), (0, 1, UP), (1, 0, UP), (1, 2, UP), (1, 1, UP), (1, 3, HALF_TURN)]),
    (Layout::Strip, (6, 1), [(0, 0, UP), (1, 0, UP), (2, 0, UP), (3, 0, UP), (4, 0, UP), (5, 0, UP)]),
    (Layout::Strip, (1, 6), [(0, 0, UP), (0, 1, UP), (0, 2, UP), (0, 3, UP), (0, 4, UP), (0, 5, UP)]),
    // With its last two faces swapped, a sampler's direction (x, y, z) is our (−z, y, −x).
    (Layout::ExrCube, (1, 6), [
        (0, 4, MIRRORED), (0, 5, MIRRORED),
        (0, 2, HALF_TURN.transposed()), (0, 3, UP.transposed()),
        (0, 1, MIRRORED), (0, 0, MIRRORED),
    ]),
];

/// Where the faces lie in an image.
#[derive(Clone, Copy)]
pub(super) struct Net {
    pub face_size: u32,
    cells: [Cell; 6],
}

impl Net {
    /// The net of a shape whose layout has one of its proportions.
    pub fn of(shape: Shape) -> Option<Self> {
        NETS.into_iter().find_map(|(layout, (columns, rows), cells)| {
            let face_size = shape.width / columns;
            (shape == Shape::new(layout, columns * face_size, rows * face_size))
                .then_some(Self { face_size, cells })
        })
    }

    /// The image as one column of six faces.
    pub fn fold<'a>(self, texels: Box<dyn Texels + 'a>) -> Box<dyn Texels + 'a> {
        Box::new(Folded { texels, net: self })
    }

    pub fn stored_position(&self, face: usize, x: u32, y: u32) -> (u32, u32) {
        let (column, row, orientation) = self.cells[face];
        let (x, y) = orientation.stored_position(x, y, self.face_size);
        (column * self.face_size + x, row * self.face_size + y)
    }
}

struct Folded<'a> {
    texels: Box<dyn Texels + 'a>,
    net: Net,
}

impl Texels for Folded<'_> {
    fn size(&self) -> (u32, u32) {
        (self.net.face_size, 6 * self.net.face_size)
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Net { face_size: size, cells } = self.net;
        let turners = cells.iter().map(|cell| Turner::new(cell.2, (size, size), self.format()));
        let turners = turners.collect::<Result<Vec<_>>>()?;
        self.texels.stream(&|band| {
            for (face, ((column, row, _), turner)) in cells.iter().zip(&turners).enumerate() {
                let (left, top) = (column * size, row * size);
                let rows = band.first_row.max(top)..band.row_range().end.min(top + size);
                if !rows.is_empty() {
                    let part = band.crop(left..left + size, rows);
                    let part = Band { first_row: part.first_row - top, ..part };
                    turner.take(part, &|band| sink(in_column(band, face)))?;
                }
            }
            Ok(())
        })?;
        let mut turners = turners.into_iter().enumerate();
        turners.try_for_each(|(face, turner)| turner.finish(&|band| sink(in_column(band, face))))
    }
}

/// Renumbers a band of one face as a band of the column of six.
pub(super) fn in_column(band: Band<'_>, face: usize) -> Band<'_> {
    Band { first_row: face as u32 * band.width + band.first_row, ..band }
}
