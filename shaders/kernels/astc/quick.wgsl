// Gives every block its quick fit, and marks those that need a search with the cost to beat.

#import kernels/astc/fit
#import kernels/astc/moves
#const QUICK_STARTS
#const GOOD_ENOUGH

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= blocks_across() {
        return;
    }
    let place = place_of(id.xy);
    load_block(place);
    var is_flat = true;
    for (var i = 0u; i < 16u; i++) {
        levels[i] = level_of(texels[i]);
        is_flat &= all(levels[i] == levels[0]);
    }
    // A block of one colour holds that exactly.
    if is_flat {
        let halves = to_halves(texels[0]);
        store_words(place, vec4(0xfffffffcu, 0xffffffffu, halves.r | (halves.g << 16u), halves.b | 0x3c000000u));
        return;
    }
    var best = Fit(AstcBlock(), 3e38);
    for (var i = 0u; i < QUICK_STARTS && best.error >= GOOD_ENOUGH; i++) {
        let own = from_start(tables.starts[i]);
        if own.error < best.error {
            best = own;
        }
    }

    var block = best.block;
    let care = care_of(block);
    for (var round = 0u; round < care.rounds; round++) {
        if round > 0u {
            choose_indices(&block);
        }
        tallies[place.number].cost = move_ends(&block) * f32(care.needs_search);
    }
    store_block(place, block);
}
