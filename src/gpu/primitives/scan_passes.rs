//! The dispatches of a scan with any loader and consumer. Compaction and the row scan are such
//! scans too.

use bytemuck::{Pod, Zeroable};

use super::count::{Level, Planner};
use super::scan_shaders::{LABEL, ScanShader, Tiled};
use super::{Context, Count, Kernel, PrimitiveError, Scratch};

/// The look-back's memory for each tile, and for the tile counter.
pub(super) const SLOT_BYTES: u64 = 128;

/// Up to so many items, integer sums are faster in two dispatches than in one that has to be prepared.
const MOST_IN_TWO_PASSES: u32 = 1 << 21;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ScanPass {
    pub level: u32,
    pub parents: u32,
    pub is_leaf: u32,
    pub is_root: u32,
    pub upwards: u32,
}

#[derive(Debug)]
pub(super) struct ScanPasses {
    pub context: Context,
    kernel: Kernel,
    two_passes: Option<(Kernel, u32)>,
    single_pass: bool,
    pub tile: u32,
    element_size: u32,
    planner: Planner,
    scratch: Scratch,
}

impl ScanPasses {
    pub fn new(context: &Context, scan: ScanShader, layouts: &[&wgpu::BindGroupLayout]) -> Self {
        Self {
            context: context.clone(),
            kernel: Kernel::new(context, scan.main.shader, layouts),
            two_passes: scan
                .two_passes
                .map(|Tiled { shader, tile }| (Kernel::new(context, shader, layouts), tile)),
            single_pass: scan.single_pass,
            tile: scan.main.tile,
            element_size: scan.element_size,
            planner: Planner::default(),
            scratch: Scratch::default(),
        }
    }

    /// `groups` are the bind groups from 1 up.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        groups: &[&wgpu::BindGroup],
        count: Count<'_>,
    ) -> Result<(), PrimitiveError> {
        let context = &self.context;
        let in_a_row = context.limits().max_compute_workgroups_per_dimension;
        let two_passes = self.two_passes.as_ref().filter(|(_, tile)| {
            count.most <= MOST_IN_TWO_PASSES && count.most.div_ceil(*tile) <= in_a_row
        });
        let (tile, mut progress) = (two_passes.map_or(self.tile, |&(_, tile)| tile), None);
        if self.single_pass && two_passes.is_none() {
            let tiles = u64::from(count.most.div_ceil(tile).max(1));
            progress
                .insert(self.scratch.reserve(context, SLOT_BYTES * (1 + tiles))?)
                .clear(encoder);
        }
        context.in_pass(encoder, LABEL, |pass| {
            let levels = self.planner.levels(context, pass, count, tile)?;
            for (index, &group) in (1..).zip(groups) {
                pass.set_bind_group(index, group, &[]);
            }
            match (two_passes, progress) {
                (Some((kernel, _)), _) => self.in_two_passes(pass, kernel, &levels[0]),
                (_, Some(progress)) => {
                    self.kernel.set(context, pass, &[&levels[0].extent, &progress])?;
                    levels[0].dispatch(pass);
                    Ok(())
                }
                _ => self.climb_and_descend(pass, &levels),
            }
        })
    }

    fn in_two_passes(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        kernel: &Kernel,
        tiles: &Level,
    ) -> Result<(), PrimitiveError> {
        let context = &self.context;
        let totals = self.scratch.reserve(context, 4 * u64::from(tiles.most_groups))?;
        // Nothing comes before a lone tile.
        for is_first in (0..tiles.most_groups.min(2)).rev() {
            kernel.set(context, pass, &[&tiles.extent, &context.uniform(&is_first), &totals])?;
            tiles.dispatch(pass);
        }
        Ok(())
    }

    pub fn scratch_size(&self) -> u64 {
        self.scratch.capacity()
    }

    fn climb_and_descend(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        levels: &[Level],
    ) -> Result<(), PrimitiveError> {
        let context = &self.context;
        // The totals of each level's tiles follow those of the level below.
        let start = |level: usize| levels[..level].iter().map(|below| below.most_groups).sum();
        let elements: u32 = start(levels.len());
        let size = u64::from(elements) * u64::from(self.element_size);
        let partials = self.scratch.reserve(context, size)?;
        let root = levels.len() - 1;
        let up = (0..root).map(|level| (level, true));
        for (level, upwards) in up.chain((0..=root).rev().map(|level| (level, false))) {
            let scan_pass = context.uniform(&ScanPass {
                level: start(level.saturating_sub(1)),
                parents: start(level),
                is_leaf: (level == 0).into(),
                is_root: (level == root).into(),
                upwards: upwards.into(),
            });
            self.kernel.set(context, pass, &[&levels[level].extent, &scan_pass, &partials])?;
            levels[level].dispatch(pass);
        }
        Ok(())
    }
}
