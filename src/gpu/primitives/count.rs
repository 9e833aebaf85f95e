//! Counts from the host or the GPU, and the dispatches that follow from them. A kernel reads its
//! count from a uniform in both cases.

use bytemuck::{Pod, Zeroable};

use super::uniforms::UNIFORM_BYTES;
use super::{Access, Binding, Context, PrimitiveError, Scratch, Shader};
use crate::gpu::assembler::Wgsl;

/// How many items a primitive works on. A `u32` converts into it.
#[derive(Clone, Copy, Debug)]
pub struct Count<'a> {
    pub(super) most: u32,
    /// Above 1 only for a reduction whose count the host knows.
    pub(super) segments: u32,
    on_gpu: Option<wgpu::BufferSlice<'a>>,
}

impl<'a> Count<'a> {
    /// Leaves room for the indices of a last, partial tile.
    pub(super) const LIMIT: u32 = 1 << 31;

    /// The `u32` at the start of `count` when the commands run, or `most` if that is less. The
    /// buffer needs only `STORAGE` usage. Other buffers are checked and sized for `most` items.
    pub fn indirect(count: wgpu::BufferSlice<'a>, most: u32) -> Self {
        Self { most, segments: 1, on_gpu: Some(count) }
    }

    /// For a reduction of several segments that follow one another, each of `count` items.
    pub(crate) fn in_each_of(segments: u32, count: u32) -> Self {
        Self { most: count, segments, on_gpu: None }
    }
}

impl From<u32> for Count<'_> {
    fn from(count: u32) -> Self {
        Self::in_each_of(1, count)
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
pub(super) struct LevelPlan {
    pub count_index: u32,
    pub most: u32,
    pub tile: u32,
    pub levels: u32,
    pub grid_limit: u32,
}

pub(super) fn plan_shader() -> Shader {
    let buffers = &[Access::Uniform, Access::Read, Access::ReadWrite];
    Shader::new("shbake plan", Wgsl::file("primitives/plan"), buffers)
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
    /// For a count that the host knows: so many items in each of some segments.
    pub fn direct(context: &Context, count: u32, segments: u32, tile: u32) -> Self {
        let groups = count.div_ceil(tile).max(1) * segments;
        let grid @ [grid_x, grid_y] = context.grid(groups);
        let extent = context.uniform(&Extent { grid_x, grid_y, grid_z: 1, groups, count });
        Self { extent, most_groups: groups, grid: Some(grid) }
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>) {
        match self.grid {
            Some([x, y]) => pass.dispatch_workgroups(x, y, 1),
            None => pass.dispatch_workgroups_indirect(&self.extent.buffer, self.extent.offset),
        }
    }
}

/// The items of each level, from `count` up to a single tile's.
pub(super) fn level_counts(count: u32, tile: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(count), move |&items| (items > tile).then(|| items.div_ceil(tile)))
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
    ) -> Result<Vec<Level>, PrimitiveError> {
        let all = |items: u32| u64::from(items) * u64::from(count.segments);
        PrimitiveError::check_limit("items", all(count.most), Count::LIMIT.into())?;
        let grid_limit = context.limits().max_compute_workgroups_per_dimension;
        let tiles = |items: u32| items.div_ceil(tile).max(1);
        let most_groups = u64::from(grid_limit).pow(2);
        PrimitiveError::check_limit("workgroups", all(tiles(count.most)), most_groups)?;
        let counts = Vec::from_iter(level_counts(count.most, tile));

        let Some(slice) = count.on_gpu else {
            let level = |items| Level::direct(context, items, count.segments, tile);
            return Ok(counts.into_iter().map(level).collect());
        };
        let (source, count_index) = Binding::element(context, "count", slice, 4)?;
        let levels = counts.len() as u32;
        let extents = self.0.reserve(context, u64::from(levels) * UNIFORM_BYTES)?;
        let plan = LevelPlan { count_index, most: count.most, tile, levels, grid_limit };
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
