//! Holds each row of cells from its arrival until the last tile that needs it is done. So a panorama
//! is never in memory as a whole.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::cells::{CellRow, Grid};
use super::tiles::{TargetTile, TileTask};
use crate::Result;
use crate::simd::vectorized;
use crate::texels::Texels;

/// With more cells than this, decoding threads stop to make tiles. Smaller sources have theirs made
/// after the stream, which has too few bands to share them out well.
const CELLS_BEFORE_WORK: usize = 1 << 20;

/// Some consecutive rows of cells.
pub(super) struct CellWindow<'a> {
    pub rows: Vec<Arc<CellRow>>,
    /// The chart's y at the top of each row, and at the bottom of the last.
    pub row_edges: &'a [f64],
}

#[derive(Default)]
struct RowSlot {
    /// What each band has given, with its first row.
    parts: Vec<(u32, CellRow)>,
    fine_rows: u32,
    whole: Option<Arc<CellRow>>,
    /// The tasks that need it and have not started.
    users: u32,
}

struct Schedule {
    slots: Vec<RowSlot>,
    held_cells: usize,
    /// Each with the first of its rows that may still be missing.
    waiting: Vec<(TileTask, u32)>,
    ready: Vec<TileTask>,
}

/// Streams the source once, and has `make` make every task's tiles. Whichever thread makes a tile, and
/// whenever, it sees the same cells.
pub(super) fn stream(
    texels: &dyn Texels,
    grid: &Grid,
    tasks: Vec<TileTask>,
    make: impl Fn(&[TargetTile], &CellWindow<'_>) -> Result<()> + Sync,
) -> Result<()> {
    let row_edges = Vec::from_iter((0..=grid.row_count()).map(|row| grid.row_edge(row)));
    let schedule = Mutex::new(Schedule::new(grid, tasks));
    let lock =
        || -> MutexGuard<'_, Schedule> { schedule.lock().unwrap_or_else(PoisonError::into_inner) };
    let run = |task: TileTask| {
        let rows = lock().rows_of(&task);
        let row_edges = &row_edges[task.cell_rows.start as usize..=task.cell_rows.end as usize];
        make(&task.tiles, &CellWindow { rows, row_edges })
    };
    texels.stream(&|band| {
        for (row, fine_rows, cells) in vectorized!(_ => grid.cells_of(&band)) {
            let parts = lock().add_part(grid, row, fine_rows, (band.first_row, cells));
            if let Some(cells) = parts.map(|parts| joined(grid, row, parts)) {
                lock().add_row(row, cells);
            }
        }
        lock().find_ready();
        let urgent =
            || Some(lock()).filter(|schedule| schedule.held_cells > CELLS_BEFORE_WORK)?.ready.pop();
        std::iter::from_fn(urgent).try_for_each(run)
    })?;
    let rest = std::mem::take(&mut lock().ready);
    rest.into_par_iter().with_max_len(1).try_for_each(run)
}

/// In the order of the bands, so that the sums do not depend on their arrival.
fn joined(grid: &Grid, row: u32, mut parts: Vec<(u32, CellRow)>) -> CellRow {
    parts.sort_by_key(|&(first_row, _)| first_row);
    let mut cells = parts.remove(0).1;
    for (_, part) in parts {
        cells.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
    }
    if grid.block > 1 {
        grid.average(row, &mut cells);
    }
    cells
}

impl Schedule {
    fn new(grid: &Grid, tasks: Vec<TileTask>) -> Self {
        let mut slots = Vec::from_iter((0..grid.row_count()).map(|_| RowSlot::default()));
        tasks
            .iter()
            .flat_map(|task| task.cell_rows.clone())
            .for_each(|row| slots[row as usize].users += 1);
        let waiting = tasks
            .into_iter()
            .map(|task| (task.cell_rows.start, task))
            .map(|(row, task)| (task, row));
        Self { slots, held_cells: 0, waiting: waiting.collect(), ready: Vec::new() }
    }

    /// Returns all the parts of a row, once it has them.
    fn add_part(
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

    fn add_row(&mut self, row: u32, cells: CellRow) {
        self.held_cells += cells.len();
        self.slots[row as usize].whole = Some(Arc::new(cells));
    }

    fn find_ready(&mut self) {
        let has_all = |(task, next): &mut (TileTask, u32)| {
            *next += (*next..task.cell_rows.end)
                .take_while(|&row| self.slots[row as usize].whole.is_some())
                .count() as u32;
            *next == task.cell_rows.end
        };
        self.ready.extend(self.waiting.extract_if(.., has_all).map(|(task, _)| task));
    }

    /// A row's last user takes it away.
    fn rows_of(&mut self, task: &TileTask) -> Vec<Arc<CellRow>> {
        let take = |row: u32| {
            let slot = &mut self.slots[row as usize];
            let cells = slot.whole.clone().expect("a ready task has its rows");
            slot.users -= 1;
            if slot.users == 0 {
                (slot.whole, self.held_cells) = (None, self.held_cells - cells.len());
            }
            cells
        };
        task.cell_rows.clone().map(take).collect()
    }
}
