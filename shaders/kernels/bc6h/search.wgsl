// Searches the blocks that are marked: a workgroup for each block, and a thread for each floor with each
// stretch of one line, and with each partition of two.

#import kernels/bc6h/fit
#import kernels/bc6h/judge
#const ROUNDS
#const SUN_SHARE

// The cost's bits, which order as it does, with the thread's number in the lowest.
var<workgroup> winner: atomic<u32>;

fn start_from(place: BlockPlace, thread: u32) -> CodedBlock {
    load_block(place);
    var tops = vec3(0.0);
    for (var i = 0u; i < 16u; i++) {
        tops = max(tops, texels[i]);
    }
    for (var i = 0u; i < 16u; i++) {
        levels[i] = level_of(max(texels[i], min(vec3(highest(texels[i]) * tables.floors[thread / 8u]), tops)));
    }
    centre_levels();
    let choice = thread / 2u % 4u;
    let is_one = thread % 2u == 0u;
    return fit_lines(select(rank()[choice], ONE_LINE, is_one), select(0.0, tables.stretches[choice], is_one), select(ROUNDS, 1u, is_one)).block;
}

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let place = place_of(group.xy);
    let to_beat = tallies[place.number].cost;
    if thread == 0u {
        atomicStore(&winner, 0xffffffffu);
    }
    workgroupBarrier();
    var block = CodedBlock();
    var entry = 0xffffffffu;
    if to_beat > 0.0 {
        block = start_from(place, thread);
        choose_indices(&block);
        if judge.share > SUN_SHARE {
            move_indices(&block);
        }
        let cost = move_ends(&block);
        if cost < to_beat {
            entry = (bitcast<u32>(cost) & ~31u) | thread;
            atomicMin(&winner, entry);
        }
    }
    workgroupBarrier();
    if entry != 0xffffffffu && entry == atomicLoad(&winner) {
        store_block(place, block);
    }
}
