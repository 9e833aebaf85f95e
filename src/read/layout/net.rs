//! Where a cube's faces lie in one image: a cross, a strip, a sheet, OpenEXR's column, or six
//! files one below another.

use crate::read::rows::Orientation;
use crate::{Layout, Shape};

/// The column and row of a face's cell, and how the face is stored there.
pub(super) type Cell = (u32, u32, Orientation);

const UP: Orientation = Orientation::UPRIGHT;
const MIRRORED: Orientation = Orientation::FLIP_X;
const HALF_TURN: Orientation = Orientation::HALF_TURN;

const COLUMN: [Cell; 6] = [(0, 0, UP), (0, 1, UP), (0, 2, UP), (0, 3, UP), (0, 4, UP), (0, 5, UP)];

/// Each layout's columns and rows, and its cells for +X −X +Y −Y +Z −Z.
#[rustfmt::skip]
const NETS: [(Layout, (u32, u32), [Cell; 6]); 8] = [
    (Layout::Cross, (4, 3), [(2, 1, UP), (0, 1, UP), (1, 0, UP), (1, 2, UP), (1, 1, UP), (3, 1, UP)]),
    (Layout::Cross, (3, 4), [(2, 1, UP), (0, 1, UP), (1, 0, UP), (1, 2, UP), (1, 1, UP), (1, 3, HALF_TURN)]),
    (Layout::Strip, (6, 1), [(0, 0, UP), (1, 0, UP), (2, 0, UP), (3, 0, UP), (4, 0, UP), (5, 0, UP)]),
    (Layout::Strip, (1, 6), COLUMN),
    (Layout::Sheet, (3, 2), [(0, 0, UP), (1, 0, UP), (2, 0, UP), (0, 1, UP), (1, 1, UP), (2, 1, UP)]),
    (Layout::Sheet, (2, 3), [(0, 0, UP), (1, 0, UP), (0, 1, UP), (1, 1, UP), (0, 2, UP), (1, 2, UP)]),
    (Layout::BlenderSheet, (3, 2), [(2, 0, UP), (0, 0, UP), (1, 1, UP), (0, 1, UP), (2, 1, UP), (1, 0, UP)]),
    // With its last two faces swapped, a sampler's direction (x, y, z) is our (−z, y, −x).
    (Layout::ExrCube, (1, 6), [
        (0, 4, MIRRORED), (0, 5, MIRRORED),
        (0, 2, HALF_TURN.transposed()), (0, 3, UP.transposed()),
        (0, 1, MIRRORED), (0, 0, MIRRORED),
    ]),
];

/// How the top is turned when it unfolds above each column of a horizontal cross. The bottom turns
/// the other way.
const TOPS: [Orientation; 4] =
    [Orientation::FLIP_Y.transposed(), UP, MIRRORED.transposed(), HALF_TURN];
const BOTTOMS: [Orientation; 4] = [TOPS[2], TOPS[1], TOPS[0], TOPS[3]];
const SIDES: [&str; 4] = ["-X", "+Z", "+X", "-Z"];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Net {
    pub face_size: u32,
    /// The columns and rows of cells.
    pub grid: (u32, u32),
    pub cells: [Cell; 6],
}

/// Another arrangement that people use, and how it differs in words.
pub(super) type Rival = (Net, String);

impl Net {
    /// The usual net of a shape whose layout has one of its proportions.
    pub fn of(shape: Shape) -> Option<Self> {
        if shape.layout == Layout::Faces {
            return Some(Self { face_size: shape.width, grid: (1, 6), cells: COLUMN });
        }
        NETS.into_iter().find_map(|(layout, grid @ (columns, rows), cells)| {
            let face_size = shape.width / columns;
            (shape == Shape::new(layout, columns * face_size, rows * face_size)).then_some(Self {
                face_size,
                grid,
                cells,
            })
        })
    }

    /// The rivals of a usual net, in groups from the more likely to the less.
    pub fn rivals(&self) -> Vec<Vec<Rival>> {
        let changed = |change: &dyn Fn(&mut [Cell; 6]), words: &str| {
            let mut net = *self;
            change(&mut net.cells);
            (net, words.to_owned())
        };
        let poles = |(top, bottom): (usize, usize)| {
            let words =
                format!("the top above {} and the bottom below {}", SIDES[top], SIDES[bottom]);
            let cells = [(top as u32, 0, TOPS[top]), (bottom as u32, 2, BOTTOMS[bottom])];
            changed(&|all| all[2..4].copy_from_slice(&cells), &words)
        };
        match self.grid {
            (4, 3) => {
                let pairs = (0..16).map(|pair| (pair / 4, pair % 4));
                let apart = pairs.filter(|(top, bottom)| top != bottom);
                vec![[(0, 0), (2, 2), (3, 3)].map(poles).into(), apart.map(poles).collect()]
            }
            (3, 4) => vec![vec![changed(&|cells| cells[5].2 = UP, "-Z not turned")]],
            _ => vec![vec![
                changed(&|cells| cells.swap(4, 5), "front as -Z and back as +Z"),
                (self.upside_down(), "every face upside down".to_owned()),
            ]],
        }
    }

    pub fn upside_down(mut self) -> Self {
        self.cells.iter_mut().for_each(|(.., stored)| stored.flip_y = !stored.flip_y);
        self
    }

    /// Where in the image a face's texel is.
    pub fn stored_position(&self, face: usize, x: u32, y: u32) -> (u32, u32) {
        let (column, row, orientation) = self.cells[face];
        let (x, y) = orientation.stored_position(x, y, self.face_size);
        (column * self.face_size + x, row * self.face_size + y)
    }
}
