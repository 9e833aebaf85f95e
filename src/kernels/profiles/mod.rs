//! How the light of each rectangle of a median cut builds up along its axis.

mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;

use std::ops::Range;

use super::Processor;
use crate::Result;

/// Cells from `corner` on, with x before y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellRect {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl CellRect {
    /// The indices of each row's cells, in a grid with `pitch` columns.
    pub fn rows(self, pitch: u32) -> impl Iterator<Item = Range<usize>> {
        let ([left, top], [width, height]) = (self.corner, self.size);
        (top..top + height)
            .map(move |y| (y * pitch + left) as usize..(y * pitch + left + width) as usize)
    }
}

/// A rectangle that is to be cut somewhere along `axis`: 0 for x, 1 for y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub cells: CellRect,
    pub axis: usize,
}

/// Gives, for one cut after another and each step along its axis, the share and the number of the
/// lit cells up to and including that step.
pub(crate) type Profiler<'a> = Box<dyn Fn(&[Cut]) -> Result<Vec<[u32; 2]>> + 'a>;

/// `shares` has `pitch` columns, and is above zero in every lit cell.
pub(crate) fn profiler<'a>(
    on: Processor<'a>,
    shares: &'a [u32],
    pitch: u32,
) -> Result<Profiler<'a>> {
    on.cancellation.check()?;
    #[cfg(feature = "gpu")]
    if let Some(driver) = on.gpu {
        let kernel = gpu::ProfileScan::new(driver.workshop, shares, pitch)?;
        return Ok(Box::new(move |cuts| {
            let steps = cuts.iter().map(|cut| cut.cells.size[cut.axis] as usize).sum();
            driver.submit("row scan", |encoder| kernel.record(encoder, cuts))?;
            driver.read(&kernel.profiles, steps)
        }));
    }
    Ok(Box::new(move |cuts| {
        Ok(cuts.iter().flat_map(|cut| cpu::profile(shares, pitch, cut)).collect())
    }))
}
