// Gives every block its quick fit, and marks those that need a search with the cost to beat.

#import kernels/bc6h/fit
#import kernels/bc6h/judge
#const QUICK_PARTITIONS
#const ROUNDS
#const LIGHT_OFF
#const TEXEL_OFF
#const STRIP_LIGHT_OFF
#const MOVED_SIZE
#const SEARCHED_SIZE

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
    let flaws = flaws_of(block);
    let needs_search = flaws.y > TEXEL_OFF || flaws.x * judge.share > STRIP_LIGHT_OFF || chunk.width <= SEARCHED_SIZE;
    let rounds = select(u32(needs_search || flaws.x > LIGHT_OFF), 2u, chunk.width <= MOVED_SIZE && !needs_search);
    for (var round = 0u; round < rounds; round++) {
        if round > 0u {
            choose_indices(&block);
        }
        tallies[place.number].cost = move_ends(&block) * f32(needs_search);
    }
    store_block(place, block);
}
