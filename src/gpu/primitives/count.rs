//! Counts from the host or the GPU, and the dispatches that follow from them. A kernel reads its
//! count from a uniform in both cases.

use bytemuck::{Pod, Zeroable};

use super::uniforms::UNIFORM_BYTES;
use super::{Access, Binding, Context, PrimitiveError, Result, Scratch, Shader};

/// How many items a primitive works on. A `u32` converts into it.
#[derive(Clone, Copy, Debug)]
pub struct Count<'a> {
    pub(super) most: u32,
    on_gpu: Option<wgpu::BufferSlice<'a>>,
}

impl<'a> Count<'a> {
    /// Leaves room for the indices of a last, partial tile.
    pub(super) const LIMIT: u32 = 1 << 31;

    /// The `u32` at the start of `count` when the commands run, or `most` if that is less. The
    /// buffer needs only `STORAGE` usage. Other buffers are checked and sized for `most` items.
    pub fn indirect(count: wgpu::BufferSlice<'a>, most: u32) -> Self {
        Self { most, on_gpu: Some(count) }
    }
}

impl From<u32> for Count<'_> {
    fn from(count: u32) -> Self {
        Self { most: count, on_gpu: None }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Extent {
    pub grid_x: u32,
    pub grid_y: u32,
    pub grid_z: u32,
    pub groups: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Plan {
    pub count_index: u32,
    pub most: u32,
    pub tile: u32,
    pub levels: u32,
    pub grid_limit: u32,
}

pub(super) fn plan_shader() -> Shader {
    Shader {
        label: "shbake plan",
        source: [wgsl!("extent"), wgsl!("plan")].concat(),
        buffers: &[Access::Uniform, Access::Read, Access::ReadWrite],
        built_in: true,
    }
}

/// One level of a tree of tiles: a workgroup for each tile, and at least one.
pub(super) struct Level {
    /// The uniform `Extent`.
    pub extent: Binding,
    pub most_groups: u32,
    /// Unknown to the host for an indirect count.
    grid: Option<[u32; 2]>,
}

impl Level {
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>) {
        match self.grid {
            Some([x, y]) => pass.dispatch_workgroups(x, y, 1),
            None => pass.dispatch_workgroups_indirect(&self.extent.buffer, self.extent.offset),
        }
    }
}

/// Makes levels, and keeps the memory for those of indirect counts.
#[derive(Debug, Default)]
pub(super) struct Planner(Scratch);

impl Planner {
    /// The levels from the items up to a single tile. Each level's items are the tiles below it.
    pub fn levels(
        &self,
        context: &Context,
        pass: &mut wgpu::ComputePass<'_>,
        count: Count<'_>,
        tile: u32,
    ) -> Result<Vec<Level>> {
        PrimitiveError::check_limit("items", count.most.into(), Count::LIMIT.into())?;
        let grid_limit = context.limits().max_compute_workgroups_per_dimension;
        let tiles = |items: u32| items.div_ceil(tile).max(1);
        let most_groups = u64::from(grid_limit).pow(2);
        PrimitiveError::check_limit("workgroups", tiles(count.most).into(), most_groups)?;
        let counts: Vec<u32> =
            std::iter::successors(Some(count.most), |&items| (items > tile).then(|| tiles(items)))
                .collect();

        let Some(slice) = count.on_gpu else {
            let level = |count| {
                let groups = tiles(count);
                let grid @ [grid_x, grid_y] = context.grid(groups);
                let extent = context.uniform(&Extent { grid_x, grid_y, grid_z: 1, groups, count });
                Level { extent, most_groups: groups, grid: Some(grid) }
            };
            return Ok(counts.into_iter().map(level).collect());
        };
        let (source, count_index) = Binding::element(context, "count", slice, 4)?;
        let levels = counts.len() as u32;
        let extents = self.0.reserve(context, u64::from(levels) * UNIFORM_BYTES)?;
        let plan = Plan { count_index, most: count.most, tile, levels, grid_limit };
        context.planner().set(context, pass, &[&context.uniform(&plan), &source, &extents])?;
        pass.dispatch_workgroups(1, 1, 1);
        let level = |(index, count): (u64, u32)| Level {
            extent: Binding {
                offset: index * UNIFORM_BYTES,
                size: UNIFORM_BYTES,
                ..extents.clone()
            },
            most_groups: tiles(count),
            grid: None,
        };
        Ok((0..).zip(counts).map(level).collect())
    }
}
