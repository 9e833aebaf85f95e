// The projection's source for a file: each tile of a batch is a region.

#import <monoid> // Element
#import common/texels
#import kernels/project/region

// The rows of all the probes together.
@group(0) @binding(3) var<uniform> all_rows: u32;
// One for each of those rows and each nine coefficients. A tile writes that of its first row, so the
// order of the sum is the order of the rows, however the tiles arrived.
@group(0) @binding(4) var<storage, read_write> partials: array<Element>;

fn find_region(group: Workgroup) -> Region {
    let tile = tiles[group.id.x];
    let top = tile.first_row % map.height;
    return Region(tile.offset, vec2(map.width, map.height), vec2(0u, top), vec2(map.width, top + tile.rows));
}

fn load_texel(region: Region, at: vec2<u32>) -> vec3<f32> {
    return load_from_tile(Tile(region.origin, 0u, 0u), at.y - region.start.y, at.x);
}

fn store_partial(group: Workgroup, thread: Thread, total: Element) {
    if thread.index == 0u {
        partials[group.id.y * all_rows + tiles[group.id.x].first_row] = total;
    }
}
