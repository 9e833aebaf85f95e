// A scan of integer sums that reads and writes each element once.

struct ScanProgress {
    // Tiles are handed out in the order in which workgroups start, so none waits for one that has
    // yet to start.
    next_tile: atomic<u32>,
    // A sum has 32 bits, so it travels as two halves, each with the status.
    @align(8) halves: array<atomic<u32>>,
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
    atomicStore(&scan_progress.halves[2u * tile], status | (sum & 0xffffu));
    atomicStore(&scan_progress.halves[2u * tile + 1u], status | (sum >> 16u));
}

fn scan_poll(tile: u32) -> ScanPublished {
    for (var poll = 0u; poll < LOOK_BACK_POLLS; poll++) {
        let low = atomicLoad(&scan_progress.halves[2u * tile]);
        let high = atomicLoad(&scan_progress.halves[2u * tile + 1u]);
        let status = low & STATUS_MASK;
        if status != STATUS_SILENT && status == (high & STATUS_MASK) {
            return ScanPublished(status, (low & 0xffffu) | (high << 16u));
        }
    }
    return ScanPublished(STATUS_SILENT, 0u);
}

fn scan_recompute(thread: Thread, tile: u32) {
    var total = identity();
    for (var place = thread.index; place < SCAN_TILE; place += WORKGROUP_SIZE) {
        total += load(tile * SCAN_TILE + place);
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
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    if thread.index == 0u {
        scan_tile = atomicAdd(&scan_progress.next_tile, 1u);
        atomicStore(&scan_stop, SCAN_NO_STOP);
        atomicStore(&scan_sum, 0u);
    }
    let tile = workgroupUniformLoad(&scan_tile);
    if tile >= scan_extent.groups {
        return;
    }
    scan_load_tile(thread, tile);
    let runs = scan_runs(thread);
    let total = bitcast<u32>(runs.total);
    if thread.index == 0u {
        scan_publish(tile, STATUS_OWN, total);
    }
    scan_within_runs(thread, runs.before);
    let before_tile = scan_look_back(thread, tile);
    if thread.index == 0u {
        scan_publish(tile, STATUS_INCLUSIVE, before_tile + total);
    }
    scan_store_tile(thread, tile, bitcast<Element>(before_tile));
    if thread.index == 0u && tile + 1u == scan_extent.groups {
        finish(combine(bitcast<Element>(before_tile), runs.total));
    }
}
