// How a workgroup learns the sum of all earlier tiles where those are few: a first dispatch stores each one's
// total, and in the second it adds them up itself. Nothing has to be cleared, and nobody waits.

#import primitives/level
#import primitives/workgroup/operations

@group(0) @binding(1) var<uniform> scan_is_first_pass: u32;
@group(0) @binding(2) var<storage, read_write> scan_totals: array<u32>;

fn scan_claim_tile(group: Workgroup, thread: Thread) -> u32 {
    return workgroup_number(group);
}

fn scan_only_offers() -> bool {
    return scan_is_first_pass != 0u;
}

fn scan_offer(thread: Thread, tile: u32, total: u32) {
    if thread.index == 0u && scan_only_offers() {
        scan_totals[tile] = total;
    }
}

fn scan_before_tile(group: Workgroup, thread: Thread, tile: u32, total: u32) -> u32 {
    var sum = 0u;
    for (var earlier = thread.index; earlier < tile; earlier += WORKGROUP_SIZE) {
        sum += scan_totals[earlier];
    }
    return bitcast<u32>(workgroup_scan(group, thread, bitcast<Element>(sum)).total);
}
