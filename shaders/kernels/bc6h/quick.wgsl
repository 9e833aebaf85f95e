// Gives every block its quick fit, and marks those that need a search with the cost to beat.

#import kernels/bc6h/fit
#import kernels/bc6h/moves
#const QUICK_PARTITIONS
#const ROUNDS

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= blocks_across() {
        return;
    }
    let place = place_of(id.xy);
    load_block(place);
    for (var i = 0u; i < 16u; i++) {
        levels[i] = level_of(texels[i]);
    }
    centre_levels();
    let splits = vec4(ONE_LINE, rank().xyz);
    var best = Fit(CodedBlock(), 3e38);
    for (var i = 0u; i <= QUICK_PARTITIONS; i++) {
        let own = fit_lines(splits[i], 0.0, ROUNDS);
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
