// A scan of integer sums that reads and writes each element once. A workgroup holds SCAN_ROUNDS
// tiles in registers and looks back once for them all, so here they count as one tile.

#import primitives/look_back
#import primitives/scan/tile
#const SCAN_ROUNDS

// Each tile has a cache line of its own. Where they share one, the polls hold up the writes that
// they wait for.
struct ScanSlot {
    // A sum has 32 bits, so it travels as two halves, each with the status.
    low: atomic<u32>,
    @size(124) high: atomic<u32>,
}

struct ScanProgress {
    // Tiles are handed out in the order in which workgroups start, so none waits for one that has
    // yet to start.
    @size(128) next_tile: atomic<u32>,
    slots: array<ScanSlot>,
}

@group(0) @binding(1) var<storage, read_write> scan_progress: ScanProgress;

// The earlier tiles that are read at once, one a thread.
const SCAN_WINDOW = 64u;
const SCAN_NO_STOP = 2u * SCAN_WINDOW;

var<workgroup> scan_tile: u32;
// Twice the distance to the nearest tile that is inclusive or silent, plus 1 if it is silent.
var<workgroup> scan_stop: atomic<u32>;
var<workgroup> scan_sum: atomic<u32>;

struct ScanPublished {
    status: u32,
    sum: u32,
}

fn scan_publish(tile: u32, status: u32, sum: u32) {
    atomicStore(&scan_progress.slots[tile].low, status | (sum & 0xffffu));
    atomicStore(&scan_progress.slots[tile].high, status | (sum >> 16u));
}

fn scan_poll(tile: u32) -> ScanPublished {
    for (var poll = 0u; poll < LOOK_BACK_POLLS; poll++) {
        let low = atomicLoad(&scan_progress.slots[tile].low);
        let high = atomicLoad(&scan_progress.slots[tile].high);
        let status = low & STATUS_MASK;
        if status != STATUS_SILENT && status == (high & STATUS_MASK) {
            return ScanPublished(status, (low & 0xffffu) | (high << 16u));
        }
    }
    return ScanPublished(STATUS_SILENT, 0u);
}

fn scan_recompute(thread: Thread, tile: u32) {
    var total = identity();
    for (var place = thread.index; place < SCAN_ROUNDS * SCAN_TILE; place += WORKGROUP_SIZE) {
        total += load(tile * SCAN_ROUNDS * SCAN_TILE + place);
    }
    atomicAdd(&scan_sum, bitcast<u32>(total));
}

// The sum of all earlier tiles.
fn scan_look_back(thread: Thread, tile: u32) -> u32 {
    var sum = 0u;
    var remaining = tile;
    while remaining > 0u {
        let window = min(remaining, SCAN_WINDOW);
        var published = ScanPublished(STATUS_SILENT, 0u);
        if thread.index < window {
            let earlier = remaining - 1u - thread.index;
            if !look_back_ignores(tile, earlier) {
                published = scan_poll(earlier);
            }
            if published.status != STATUS_OWN {
                atomicMin(&scan_stop, 2u * thread.index + u32(published.status == STATUS_SILENT));
            }
        }
        let stop = workgroupUniformLoad(&scan_stop);
        let covered = min(stop / 2u + 1u, window);
        if thread.index < covered {
            atomicAdd(&scan_sum, published.sum);
        }
        if thread.index == 0u {
            atomicStore(&scan_stop, SCAN_NO_STOP);
        }
        remaining -= covered;
        if stop % 2u == 1u {
            scan_recompute(thread, remaining);
        } else if stop != SCAN_NO_STOP {
            remaining = 0u;
        }
        sum = workgroupUniformLoad(&scan_sum);
    }
    return sum;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    if thread.index == 0u {
        scan_tile = atomicAdd(&scan_progress.next_tile, 1u);
        atomicStore(&scan_stop, SCAN_NO_STOP);
        atomicStore(&scan_sum, 0u);
    }
    let tile = workgroupUniformLoad(&scan_tile);
    if tile >= level_extent.groups {
        return;
    }
    var held: array<array<Element, SCAN_ITEMS>, SCAN_ROUNDS>;
    let first = tile * SCAN_ROUNDS;
    if scan_is_full(first + SCAN_ROUNDS - 1u) {
        #unroll
        for (var round = 0u; round < SCAN_ROUNDS; round++) {
            scan_load_full_tile(thread, first + round);
            held[round] = scan_values;
        }
    } else {
        #unroll
        for (var round = 0u; round < SCAN_ROUNDS; round++) {
            scan_load_last_tile(thread, first + round);
            held[round] = scan_values;
        }
    }
    var own = identity();
    #unroll
    for (var round = 0u; round < SCAN_ROUNDS; round++) {
        #unroll
        for (var item = 0u; item < SCAN_ITEMS; item++) {
            own += held[round][item];
        }
    }
    // In thread 0 only.
    let total = bitcast<u32>(workgroup_reduce(group, thread, own));
    if thread.index == 0u {
        scan_publish(tile, STATUS_OWN, total);
    }
    // This gives the earlier tiles time to publish.
    scan_values = held[0];
    var runs = scan_runs(group, thread);
    scan_within_runs(thread, runs.before);

    let before_tile = scan_look_back(thread, tile);
    if thread.index == 0u {
        scan_publish(tile, STATUS_INCLUSIVE, before_tile + total);
    }
    var before = bitcast<Element>(before_tile);
    #unroll
    for (var round = 0u; round < SCAN_ROUNDS; round++) {
        if round > 0u {
            scan_values = held[round];
            runs = scan_runs(group, thread);
            scan_within_runs(thread, runs.before);
        }
        scan_store_tile(thread, first + round, before);
        before += runs.total;
    }
    if thread.index == 0u && tile + 1u == level_extent.groups {
        finish(before);
    }
}
