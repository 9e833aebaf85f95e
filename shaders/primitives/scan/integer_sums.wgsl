// A scan of integer sums. A workgroup holds SCAN_ROUNDS tiles in registers and asks once what comes before
// them all, so here they count as one tile.

#import primitives/scan/across_tiles
#import primitives/scan/tile
#const SCAN_ROUNDS

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let tile = scan_claim_tile(group, thread);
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
    scan_offer(thread, tile, total);
    if scan_only_offers() {
        return;
    }
    // This gives the earlier tiles time to publish.
    scan_values = held[0];
    var runs = scan_runs(group, thread);
    scan_within_runs(thread, runs.before);

    var before = bitcast<Element>(scan_before_tile(group, thread, tile, total));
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
