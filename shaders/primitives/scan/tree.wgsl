// One level of a scan by a tree of tiles. On the way up, each tile leaves its total in the level
// above. On the way down, it finds there the combination of all the tiles before it.

#import primitives/scan/tile

struct ScanPass {
    // Where this level and the one above start in `scan_partials`.
    level: u32,
    parents: u32,
    is_leaf: u32,
    is_root: u32,
    upwards: u32,
}

@group(0) @binding(1) var<uniform> scan_pass: ScanPass;
@group(0) @binding(2) var<storage, read_write> scan_partials: array<Element>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let tile = workgroup_number(group);
    if tile >= level_extent.groups {
        return;
    }
    if scan_pass.is_leaf != 0u && scan_is_full(tile) {
        scan_load_full_tile(thread, tile);
    } else if scan_pass.is_leaf != 0u {
        scan_load_last_tile(thread, tile);
    } else {
        #unroll
        for (var item = 0u; item < SCAN_ITEMS; item++) {
            let index = tile * SCAN_TILE + scan_place(thread, item);
            scan_values[item] = identity();
            if index < level_extent.count {
                scan_values[item] = scan_partials[scan_pass.level + index];
            }
        }
    }
    let runs = scan_runs(group, thread);
    if scan_pass.upwards != 0u {
        if thread.index == 0u {
            scan_partials[scan_pass.parents + tile] = runs.total;
        }
        return;
    }

    var before_tile = identity();
    if scan_pass.is_root == 0u {
        before_tile = scan_partials[scan_pass.parents + tile];
    }
    scan_within_runs(thread, runs.before);
    if scan_pass.is_leaf != 0u {
        scan_store_tile(thread, tile, before_tile);
        if thread.index == 0u && tile + 1u == level_extent.groups {
            finish(combine(before_tile, runs.total));
        }
        return;
    }
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        let index = tile * SCAN_TILE + scan_place(thread, item);
        if index < level_extent.count {
            scan_partials[scan_pass.level + index] = combine(before_tile, scan_prefix(thread, item));
        }
    }
}
