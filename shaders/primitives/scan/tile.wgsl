// The scan of one tile, which the tree and the single pass share. Each thread combines a run of
// SCAN_ITEMS consecutive elements. Small elements are loaded and stored with neighbouring threads
// on neighbouring elements, and change hands in workgroup memory.

#import <fusion> // load, store, and perhaps finish
#import primitives/level
#import primitives/workgroup/operations
#const SCAN_ITEMS
#const SCAN_STAGED

#if !FUSION_FINISHES
fn finish(total: Element) {}
#endif

const SCAN_TILE = WORKGROUP_SIZE * SCAN_ITEMS;

// SCAN_ITEMS is odd when this is used, which keeps the runs on different banks.
var<workgroup> scan_stage: array<Element, select(1u, SCAN_TILE, SCAN_STAGED)>;
var<private> scan_values: array<Element, SCAN_ITEMS>;
var<private> scan_prefixes: array<Element, SCAN_ITEMS>;

// Where in the tile the thread loads and stores an item.
fn scan_place(thread: Thread, item: u32) -> u32 {
    if SCAN_STAGED {
        return item * WORKGROUP_SIZE + thread.index;
    }
    return thread.index * SCAN_ITEMS + item;
}

fn scan_is_full(tile: u32) -> bool {
    return (tile + 1u) * SCAN_TILE <= level_extent.count;
}

// Without a test between them, all the loads are in flight at once.
fn scan_load_full_tile(thread: Thread, tile: u32) {
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        scan_values[item] = load(tile * SCAN_TILE + scan_place(thread, item));
    }
}

fn scan_load_last_tile(thread: Thread, tile: u32) {
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        let index = tile * SCAN_TILE + scan_place(thread, item);
        scan_values[item] = identity();
        if index < level_extent.count {
            scan_values[item] = load(index);
        }
    }
}

fn scan_run_value(thread: Thread, item: u32) -> Element {
    if SCAN_STAGED {
        return scan_stage[thread.index * SCAN_ITEMS + item];
    }
    return scan_values[item];
}

// Scans the totals of the threads' runs.
fn scan_runs(group: Workgroup, thread: Thread) -> Scanned {
    if SCAN_STAGED {
        #unroll
        for (var item = 0u; item < SCAN_ITEMS; item++) {
            scan_stage[scan_place(thread, item)] = scan_values[item];
        }
        workgroupBarrier();
    }
    var total = identity();
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        total = combine(total, scan_run_value(thread, item));
    }
    return workgroup_scan(group, thread, total);
}

// Works out `scan_prefix` from what comes before the thread's run.
fn scan_within_runs(thread: Thread, before_run: Element) {
    var before = before_run;
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        let value = scan_run_value(thread, item);
        if SCAN_STAGED {
            scan_stage[thread.index * SCAN_ITEMS + item] = before;
        } else {
            scan_prefixes[item] = before;
        }
        before = combine(before, value);
    }
    if SCAN_STAGED {
        workgroupBarrier();
    }
}

// The combination of the tile's elements before an item.
fn scan_prefix(thread: Thread, item: u32) -> Element {
    if SCAN_STAGED {
        return scan_stage[scan_place(thread, item)];
    }
    return scan_prefixes[item];
}

fn scan_store_tile(thread: Thread, tile: u32, before_tile: Element) {
    let full = scan_is_full(tile);
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        let index = tile * SCAN_TILE + scan_place(thread, item);
        if full || index < level_extent.count {
            store(index, scan_values[item], combine(before_tile, scan_prefix(thread, item)));
        }
    }
}
