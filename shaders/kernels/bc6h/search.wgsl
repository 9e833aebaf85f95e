// Searches the blocks that are marked: a workgroup for each block, and a thread for each floor with each
// stretch of one line, and with each partition of two.

#import kernels/bc6h/fit
#import kernels/bc6h/moves
#import kernels/pack/contest
#const ROUNDS

fn start_from(place: BlockPlace, thread: u32) -> CodedBlock {
    load_block(place);
    for (var i = 0u; i < 16u; i++) {
        levels[i] = level_of(raised_texel(i, tables.floors[thread / 8u]));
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
    var block = CodedBlock();
    var cost = to_beat;
    if to_beat > 0.0 {
        block = start_from(place, thread);
        choose_indices(&block);
        if judge.share > SUN_SHARE {
            move_indices(&block);
        }
        cost = move_ends(&block);
    }
    if wins(thread, cost, to_beat) {
        store_block(place, block);
    }
}
