// One dispatch over tiles. It may be an indirect one, in which Direct3D 12 can give 0 for
// `num_workgroups`, so the grid's size comes from a uniform.

#import primitives/extent
#import primitives/workgroup/thread

@group(0) @binding(0) var<uniform> level_extent: Extent;

// In a grid that may be folded into two dimensions. Spare ones are from `level_extent.groups` up.
fn workgroup_number(group: Workgroup) -> u32 {
    return group.id.y * level_extent.grid_x + group.id.x;
}
