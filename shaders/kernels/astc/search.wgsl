// Searches the blocks that are marked: a workgroup for each block, and a thread for each floor with each start.

#import kernels/astc/fit
#import kernels/astc/moves
#import kernels/pack/contest

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let place = place_of(group.xy);
    let to_beat = tallies[place.number].cost;
    var block = AstcBlock();
    var cost = to_beat;
    if to_beat > 0.0 {
        load_block(place);
        for (var i = 0u; i < 16u; i++) {
            levels[i] = level_of(raised_texel(i, tables.floors[thread / 8u]));
        }
        let start = tables.starts[thread % 8u];
        if u32(start.x) == DUAL {
            block = dual();
        } else {
            block = from_start(start).block;
        }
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
