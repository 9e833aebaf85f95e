// Compaction of small items from one buffer to another. Each is read once and stays in a register. A subgroup
// takes a run of them, and a ballot gives those that it keeps neighbouring places.

#import <fusion> // finish
#import primitives/compact/on_buffers
#import primitives/scan/across_tiles
#import primitives/workgroup/ballots
#import primitives/workgroup/operations
#const SCAN_ITEMS
#const SCAN_SPAN

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let tile = scan_claim_tile(group, thread);
    if tile >= level_extent.groups {
        return;
    }
    let first = tile * SCAN_SPAN + (thread.index - thread.lane) * SCAN_ITEMS + thread.lane;
    var items: array<Item, SCAN_ITEMS>;
    // A bit for each item.
    var kept = 0u;
    if level_extent.count - tile * SCAN_SPAN >= SCAN_SPAN {
        #unroll
        for (var item = 0u; item < SCAN_ITEMS; item++) {
            items[item] = compact_input[first + item * group.lanes];
        }
        #unroll
        for (var item = 0u; item < SCAN_ITEMS; item++) {
            kept |= u32(compact_keep(items[item])) << item;
        }
    } else {
        #unroll
        for (var item = 0u; item < SCAN_ITEMS; item++) {
            if first + item * group.lanes < level_extent.count {
                items[item] = compact_input[first + item * group.lanes];
                kept |= u32(compact_keep(items[item])) << item;
            }
        }
    }
    let threads = workgroup_scan(group, thread, countOneBits(kept));
    scan_offer(thread, tile, threads.total);
    if scan_only_offers() {
        return;
    }
    let before = scan_before_tile(group, thread, tile, threads.total);
    var position = before + subgroupShuffle(threads.before, 0u);
    #unroll
    for (var item = 0u; item < SCAN_ITEMS; item++) {
        let is_kept = (kept & (1u << item)) != 0u;
        let keepers = subgroupBallot(is_kept) & lanes_below(group.lanes);
        if is_kept {
            compact_output[position + count_lanes(keepers & lanes_below(thread.lane))] = items[item];
        }
        position += count_lanes(keepers);
    }
    if thread.index == 0u && tile + 1u == level_extent.groups {
        finish(before + threads.total);
    }
}
