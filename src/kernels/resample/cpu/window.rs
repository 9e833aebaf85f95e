//! Holds each row of cells from its arrival until the last tile that needs it is begun. So a panorama
//! is never in memory as a whole.

use std::sync::Arc;

use super::rows::CellRow;
use crate::kernels::pack::TILE_SIDE;
use crate::kernels::resample::grid::Grid;
use crate::kernels::resample::plan::Plan;

/// Enough for a task to be worth its start.
const TILES_AT_ONCE: usize = 16;

/// Tiles that need about the same rows of cells.
pub(super) struct TileTask {
    pub tiles: Vec<u32>,
    /// In order.
    rows: Vec<u32>,
}

/// The rows of one task.
pub(super) struct CellWindow {
    first: u32,
    rows: Vec<Option<Arc<CellRow>>>,
}

impl CellWindow {
    #[inline(always)]
    pub fn row(&self, row: u32) -> &CellRow {
        self.rows[(row - self.first) as usize].as_ref().expect("a task has the rows of its tiles")
    }
}

#[derive(Default)]
struct RowSlot {
    /// What each band has given, with its first row.
    parts: Vec<(u32, CellRow)>,
    fine_rows: u32,
    whole: Option<Arc<CellRow>>,
    /// The tasks that need it and have not begun.
    users: u32,
}

pub(super) struct Schedule {
    slots: Vec<RowSlot>,
    pub held_rows: usize,
    /// Each with how many of its rows are known to be there.
    waiting: Vec<(TileTask, usize)>,
    ready: Vec<TileTask>,
}

impl Schedule {
    pub fn new(plan: &Plan, tiles: impl Iterator<Item = u32>) -> Self {
        let first_row = |tile: u32| plan.tiles[tile as usize].cell_rows().min().unwrap_or(0);
        // Neighbours stay together, as they share cache lines.
        let mut tiles = Vec::from_iter(tiles.map(|tile| (first_row(tile) / TILE_SIDE, tile)));
        tiles.sort_unstable();
        let mut slots = Vec::from_iter((0..plan.grid.row_count()).map(|_| RowSlot::default()));
        let mut last_user = vec![usize::MAX; slots.len()];
        let task = |(number, tiles): (usize, &[(u32, u32)])| {
            let tiles = Vec::from_iter(tiles.iter().map(|&(_, tile)| tile));
            let rows = tiles.iter().flat_map(|&tile| plan.tiles[tile as usize].cell_rows());
            let mut rows =
                Vec::from_iter(rows.filter(|&row| {
                    std::mem::replace(&mut last_user[row as usize], number) != number
                }));
            rows.sort_unstable();
            rows.iter().for_each(|&row| slots[row as usize].users += 1);
            (TileTask { tiles, rows }, 0)
        };
        // Small targets are cut finer, so that every thread has some of them.
        let at_once = (tiles.len() / 256).clamp(1, TILES_AT_ONCE);
        let waiting = tiles.chunks(at_once).enumerate().map(task).collect();
        Self { slots, held_rows: 0, waiting, ready: Vec::new() }
    }

    /// Of a row that has not arrived.
    pub fn needs(&self, row: u32) -> bool {
        self.slots[row as usize].users > 0
    }

    /// Returns all the parts of a row, once it has them.
    pub fn add_part(
        &mut self,
        grid: &Grid,
        row: u32,
        fine_rows: u32,
        part: (u32, CellRow),
    ) -> Option<Vec<(u32, CellRow)>> {
        let slot = &mut self.slots[row as usize];
        slot.parts.push(part);
        slot.fine_rows += fine_rows;
        (slot.fine_rows == grid.fine_rows_in(row)).then(|| std::mem::take(&mut slot.parts))
    }

    pub fn add_row(&mut self, row: u32, cells: CellRow) {
        self.held_rows += 1;
        self.slots[row as usize].whole = Some(Arc::new(cells));
    }

    pub fn find_ready(&mut self) {
        let has_all = |(task, found): &mut (TileTask, usize)| {
            *found += task.rows[*found..]
                .iter()
                .take_while(|&&row| self.slots[row as usize].whole.is_some())
                .count();
            *found == task.rows.len()
        };
        self.ready.extend(self.waiting.extract_if(.., has_all).map(|(task, _)| task));
    }

    /// A task that has all its rows. A row's last user takes it away.
    pub fn begin(&mut self) -> Option<(TileTask, CellWindow)> {
        let task = self.ready.pop()?;
        let (first, last) = (task.rows[0], task.rows[task.rows.len() - 1]);
        let mut rows = vec![None; (last + 1 - first) as usize];
        for &row in &task.rows {
            let slot = &mut self.slots[row as usize];
            slot.users -= 1;
            self.held_rows -= usize::from(slot.users == 0);
            rows[(row - first) as usize] =
                if slot.users == 0 { slot.whole.take() } else { slot.whole.clone() };
        }
        Some((task, CellWindow { first, rows }))
    }
}
