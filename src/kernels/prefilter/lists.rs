//! The walks of the tree, made once on the host for a GPU to follow.
//!
//! A walk owes nothing to the light, and a cube has 48 symmetries. So only the squares in one eighth of one
//! face are walked, and `shaders/kernels/prefilter/lists.wgsl` turns their cells to serve the others.

use rayon::prelude::*;

use super::walk::{Cell, Chosen, Square, walk};
use super::{Filtering, Lobe};

/// The tiles of a larger cube share their walks, which bounds the lists' memory.
const MOST_SQUARES_ACROSS: u32 = 64;

/// +Z.
pub(super) const WALKED_FACE: u32 = 4;

impl Chosen for Vec<u32> {
    fn take(&mut self, Cell { across, face, x, y }: Cell) {
        const { assert!(super::MOST_LEAVES_ACROSS <= 1 << 12) };
        self.push(across.ilog2() << 28 | face << 24 | y << 12 | x);
    }
}

impl Lobe {
    pub(super) fn squares_across(self) -> u32 {
        self.tiles_across().min(MOST_SQUARES_ACROSS)
    }

    /// Right of the face's centre, from the middle row down to the diagonal, column after column.
    pub(super) fn walked_squares(self) -> impl Iterator<Item = Square> {
        let (across, side) = (self.squares_across(), self.size / self.squares_across());
        (across / 2..across).flat_map(move |x| {
            let square = move |y| Square {
                lobe: self,
                face: WALKED_FACE,
                corner: [x * side, y * side],
                side,
            };
            (across / 2..=x).map(square)
        })
    }
}

/// Where each walk of each lobe starts and the last one ends, and then all their cells.
pub(super) fn lists(filtering: &Filtering) -> Vec<u32> {
    let squares = Vec::from_iter(filtering.lobes.iter().flat_map(|lobe| lobe.walked_squares()));
    let cells_of = |&square: &Square| {
        let mut cells = Vec::new();
        walk(filtering, square, &mut cells);
        cells
    };
    let walks: Vec<Vec<u32>> = squares.par_iter().map(cells_of).collect();
    let mut words = vec![walks.len() as u32 + 1];
    walks.iter().for_each(|cells| words.push(words[words.len() - 1] + cells.len() as u32));
    words.extend(walks.into_iter().flatten());
    words
}
