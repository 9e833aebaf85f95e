//! Filtering by area, from any mapping to any other.
//!
//! A target texel is the mean of the source over its own patch of the sphere. The host works out a `plan`
//! of where those lie on the source's `grid`, and a device then weighs each cell by the area that is
//! covered of it. Neighbours share their edges, so every cell is handed out exactly once: a sun keeps its
//! energy, and a constant map stays constant.

mod chart;
mod coverage;
mod cpu;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod grid;
mod outline;
mod patch;
mod plan;
mod smooth;

use std::sync::{Arc, Mutex};

use glam::DMat3;

pub(crate) use self::cpu::Resampler;
use self::grid::Grid;
pub(crate) use self::plan::Plan;
pub(crate) use self::smooth::{Smoothed, Smoothing};
use super::Processor;
use crate::locks::lock;
use crate::sphere::Mapping;
use crate::{Result, Setting};

/// A thread on the GPU sums the blocks that it reads, and its work has to stay bounded.
const WIDEST_BLOCK_ON_GPU: u32 = 10;

/// Enough for the cubes of one job.
const KEPT_PLANS: usize = 3;

type PlanKey = (Mapping, DMat3, Mapping, u32);

/// The latest plans. The maps of a batch mostly have one size, and then share them.
#[derive(Default)]
pub(crate) struct Plans(Mutex<Vec<(PlanKey, Arc<Plan>)>>);

impl Plans {
    /// From `source` to `target`, where each direction d moves to `turn`·d. `turn` is orthogonal, and may mirror.
    pub fn get(
        &self,
        on: Processor<'_>,
        source: &Mapping,
        turn: DMat3,
        target: &Mapping,
        setting: Setting,
    ) -> Result<Arc<Plan>> {
        let widest_block = if on.is_gpu() { WIDEST_BLOCK_ON_GPU } else { u32::MAX };
        let key = (*source, turn, *target, widest_block);
        let kept = || lock(&self.0);
        if let Some((_, plan)) = kept().iter().find(|(known, _)| *known == key) {
            return Ok(plan.clone());
        }
        let grid = Grid::new(source, turn, target, widest_block);
        let plan = Arc::new(Plan::new(grid, turn, target, setting, on.cancellation)?);
        let mut kept = kept();
        kept.retain(|(known, _)| *known != key);
        kept.insert(0, (key, plan.clone()));
        kept.truncate(KEPT_PLANS);
        Ok(plan)
    }
}
