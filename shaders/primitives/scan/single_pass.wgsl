// How a workgroup learns the sum of all earlier tiles in the one dispatch: by looking back.

#import <fusion> // load
#import <monoid> // Element
#import primitives/level
#import primitives/look_back
#const SCAN_SPAN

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
    var total = Element();
    for (var place = thread.index; place < SCAN_SPAN; place += WORKGROUP_SIZE) {
        total += load(tile * SCAN_SPAN + place);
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

fn scan_claim_tile(group: Workgroup, thread: Thread) -> u32 {
    if thread.index == 0u {
        scan_tile = atomicAdd(&scan_progress.next_tile, 1u);
        atomicStore(&scan_stop, SCAN_NO_STOP);
        atomicStore(&scan_sum, 0u);
    }
    return workgroupUniformLoad(&scan_tile);
}

fn scan_only_offers() -> bool {
    return false;
}

fn scan_offer(thread: Thread, tile: u32, total: u32) {
    if thread.index == 0u {
        scan_publish(tile, STATUS_OWN, total);
    }
}

fn scan_before_tile(group: Workgroup, thread: Thread, tile: u32, total: u32) -> u32 {
    let before = scan_look_back(thread, tile);
    if thread.index == 0u {
        scan_publish(tile, STATUS_INCLUSIVE, before + total);
    }
    return before;
}
