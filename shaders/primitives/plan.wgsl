// Turns a count on the GPU into the extent of each level of a tree of tiles.

#import primitives/extent

struct LevelPlan {
    count_index: u32,
    most: u32,
    tile: u32,
    levels: u32,
    grid_limit: u32,
}

// Each extent is bound as a uniform of its own.
struct AlignedExtent {
    @size(256) extent: Extent,
}

@group(0) @binding(0) var<uniform> plan: LevelPlan;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> extents: array<AlignedExtent>;

// At least 1, and without overflow.
fn parts(whole: u32, part: u32) -> u32 {
    return (max(whole, 1u) - 1u) / part + 1u;
}

@compute @workgroup_size(1)
fn main() {
    var count = min(counts[plan.count_index], plan.most);
    for (var level = 0u; level < plan.levels; level++) {
        let groups = parts(count, plan.tile);
        let rows = parts(groups, plan.grid_limit);
        extents[level].extent = Extent(parts(groups, rows), rows, 1u, groups, count);
        count = groups;
    }
}
