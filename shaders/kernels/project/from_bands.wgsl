// The projection's source for a file: each tile of a batch is cut into a few strips.

#import <monoid> // Element
#import common/texels
#import kernels/project/region
#import primitives/workgroup/thread

struct Strips {
    // Of all the probes together.
    rows: u32,
    across: u32,
}

@group(0) @binding(3) var<uniform> strips: Strips;
// One for each nine coefficients, row and strip. A region writes that of its first row, so the order of
// the sum is the order of the rows, however the tiles arrived.
@group(0) @binding(4) var<storage, read_write> partials: array<Element>;

fn find_region(group: Workgroup) -> Region {
    let tile = tiles[group.id.x];
    let top = tile.first_row % map.height;
    let sides = vec2(group.id.z, group.id.z + 1u) * map.width / strips.across;
    return Region(tile.offset, vec2(map.width, map.height), vec2(sides.x, top), vec2(sides.y, top + tile.rows));
}

fn load_texel(region: Region, at: vec2<u32>) -> vec3<f32> {
    return load_from_tile(Tile(region.origin, 0u, 0u), at.y - region.start.y, at.x);
}

fn store_partial(group: Workgroup, thread: Thread, total: Element) {
    if thread.index == 0u {
        let row = group.id.y * strips.rows + tiles[group.id.x].first_row;
        partials[row * strips.across + group.id.z] = total;
    }
}
