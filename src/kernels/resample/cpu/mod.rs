//! Resampling on the CPU: tiles are made while the source streams, as soon as their rows are there.

mod averager;
mod quads;
mod rows;
mod window;

use std::sync::{Mutex, MutexGuard};

use self::averager::Averager;
use self::rows::CellRow;
use self::window::Schedule;
use super::Plan;
use crate::Result;
use crate::kernels::Processor;
use crate::kernels::pack::{Order, Packer, Strips, Tally};
use crate::locks::lock;
use crate::memory::room_for;
use crate::simd::vectorized;
use crate::texels::{Band, in_parallel};

/// With more cells than this, decoding threads stop to make tiles. Smaller sources have theirs made
/// after the stream, which has too few bands to share them out well.
const CELLS_BEFORE_WORK: usize = 1 << 20;

/// Give it every band, and then finish it. Whichever thread makes a tile, and whenever, it sees the same cells.
pub(crate) struct Resampler<'a> {
    plan: &'a Plan,
    packer: Packer<'a>,
    schedule: Mutex<Schedule>,
}

impl<'a> Resampler<'a> {
    pub fn new(on: Processor<'a>, plan: &'a Plan, order: Order<'a>) -> Self {
        let across = Strips::of(&order.image).tiles_across();
        let tiles = order
            .strips()
            .into_iter()
            .flat_map(|strips| strips.start * across..strips.end * across);
        Self {
            plan,
            packer: Packer::new(on, order),
            schedule: Mutex::new(Schedule::new(plan, tiles)),
        }
    }

    pub fn take(&self, band: &Band<'_>) -> Result<()> {
        let grid = &self.plan.grid;
        if !grid.rows_over(band.row_range()).any(|row| self.schedule().needs(row)) {
            return Ok(());
        }
        let texels = band.width as usize * (band.rows * grid.split * grid.split) as usize;
        room_for(16 * texels / (grid.block * grid.block) as usize, self.packer.order.setting)?;
        for (row, fine_rows, cells) in vectorized!(_ => rows::of_band(grid, band)) {
            if !self.schedule().needs(row) {
                continue;
            }
            let parts = self.schedule().add_part(grid, row, fine_rows, (band.first_row, cells));
            if let Some(cells) = parts.map(|parts| CellRow::joined(grid, row, parts)) {
                self.schedule().add_row(row, cells);
            }
        }
        self.schedule().find_ready();
        Ok(())
    }

    /// Makes tiles while many cells are held.
    pub fn catch_up(&self) -> Result<()> {
        let (most_rows, mut averager) =
            (CELLS_BEFORE_WORK / self.plan.grid.columns() as usize, None);
        let urgent =
            || Some(self.schedule()).filter(|schedule| schedule.held_rows > most_rows)?.begin();
        std::iter::from_fn(urgent).try_for_each(|task| self.make(task, &mut averager))
    }

    pub fn finish(self) -> Result<Tally> {
        in_parallel(|_| Ok(self.schedule().begin()), |task, averager| self.make(task, averager))?;
        Ok(self.packer.tally())
    }

    fn make(
        &self,
        (task, cells): (window::TileTask, window::CellWindow),
        averager: &mut Option<Box<Averager>>,
    ) -> Result<()> {
        let averager = averager.get_or_insert_with(|| Box::new(Averager::new()));
        task.tiles.into_iter().try_for_each(|number| {
            self.packer.put(
                number,
                averager.make(&self.plan.grid, &self.plan.tiles[number as usize], &cells),
            )
        })
    }

    fn schedule(&self) -> MutexGuard<'_, Schedule> {
        lock(&self.schedule)
    }
}
