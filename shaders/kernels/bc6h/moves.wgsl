// Small changes to a block that lower its cost in light. `src/kernels/bc6h/moves.rs` is the twin. Here the
// three channels are searched side by side, each in its own lane.

#import kernels/bc6h/block
#import kernels/pack/judge

fn store_block(place: BlockPlace, block: CodedBlock) {
    let packed_words = to_words(block);
    #unroll
    for (var i = 0u; i < 4u; i++) {
        words[4u * place.number + i] = packed_words[i];
    }
    let ends = end_levels(block);
    var stored = vec3(0.0);
    for (var i = 0u; i < 16u; i++) {
        stored += light_of_texel(place, i, decode(ends, shape_of(block.split), i, index_of(block.indices, i)));
    }
    tallies[place.number].stored = stored;
}

fn care_of(block: CodedBlock) -> Care {
    let ends = end_levels(block);
    var light = vec3(0.0);
    var worst = 0.0;
    for (var i = 0u; i < 16u; i++) {
        let decoded = decode(ends, shape_of(block.split), i, index_of(block.indices, i));
        light += decoded;
        worst = max(worst, texel_flaw(decoded, texels[i]));
    }
    return care_for(light, worst);
}

fn costs_of(block: CodedBlock) -> vec3<f32> {
    let ends = end_levels(block);
    let shape = shape_of(block.split);
    var costs = vec3(0.0);
    var light = vec3(0.0);
    for (var i = 0u; i < 16u; i++) {
        let decoded = decode(ends, shape, i, index_of(block.indices, i));
        costs += texel_costs(decoded, texels[i]);
        light += decoded;
    }
    return costs + light_costs(light);
}

// For each channel, whether the mode can hold its ends.
fn holds(block: CodedBlock) -> vec3<bool> {
    let e = block.ends;
    let is_one = block.split == ONE_LINE;
    let low = select(min(e[1], min(e[2], e[3])), e[1], is_one);
    let high = select(max(e[1], max(e[2], e[3])), e[1], is_one);
    let reach = vec3<f32>(tables.modes[block.mode].reach);
    let count = vec3(f32(1u << tables.modes[block.mode].bits));
    return (min(low, e[0]) >= vec3(0.0)) & (max(high, e[0]) < count) & (low - e[0] >= -reach) & (high - e[0] < reach);
}

// Moves the ends a code at a time while that lowers the cost, and returns the cost. Its first turn moves nothing.
fn move_ends(block: ptr<function, CodedBlock>) -> f32 {
    let moves = select(16u, 8u, (*block).split == ONE_LINE);
    var costs = vec3(3e38);
    var next = vec3(0u);
    var failed = vec3(0u);
    var made = vec3(0u);
    var is_moving = vec3(false);
    for (var is_first = true; is_first || any(is_moving); is_first = false) {
        let by_channel = mat3x2(vec2<f32>(tables.moves[next.r % 8u]), vec2<f32>(tables.moves[next.g % 8u]), vec2<f32>(tables.moves[next.b % 8u]));
        let steps = transpose(by_channel);
        let first = vec3<f32>(is_moving & (next < vec3(8u)));
        let second = vec3<f32>(is_moving & (next >= vec3(8u)));
        let change = mat4x3(steps[0] * first, steps[1] * first, steps[0] * second, steps[1] * second);
        var moved = *block;
        moved.ends += change;
        let own = costs_of(moved);
        let is_better = holds(moved) & (own < costs);
        let taken = vec3<f32>(is_better);
        (*block).ends += mat4x3(change[0] * taken, change[1] * taken, change[2] * taken, change[3] * taken);
        costs = select(costs, own, is_better);
        made += vec3<u32>(is_better & is_moving);
        failed = select(failed + 1u, vec3(0u), is_better);
        next = select((next + 1u) % moves, next, is_better);
        is_moving = (failed < vec3(moves)) & (made < vec3(MOST_MOVES));
    }
    return dot(costs, vec3(1.0));
}

// Moves single indices a step where that lowers the cost. Its first turn moves nothing.
fn move_indices(block: ptr<function, CodedBlock>) {
    var lowest = 3e38;
    for (var turn = 0u; turn <= 32u; turn++) {
        let texel = (max(turn, 1u) - 1u) / 2u;
        let index = index_of((*block).indices, texel) + select(select(1u, 0xffffffffu, turn % 2u == 1u), 0u, turn == 0u);
        if index < (1u << index_bits(shape_of((*block).split), texel)) {
            var moved = *block;
            moved.indices = with_index(moved.indices, texel, index);
            let cost = dot(costs_of(moved), vec3(1.0));
            if cost < lowest {
                lowest = cost;
                *block = moved;
            }
        }
    }
}

// Gives each texel the index that costs it least.
fn choose_indices(block: ptr<function, CodedBlock>) {
    let ends = end_levels(*block);
    let shape = shape_of((*block).split);
    for (var texel = 0u; texel < 16u; texel++) {
        var lowest = 3e38;
        for (var index = 0u; index < (1u << index_bits(shape, texel)); index++) {
            let cost = dot(texel_costs(decode(ends, shape, texel, index), texels[texel]), vec3(1.0));
            if cost < lowest {
                lowest = cost;
                (*block).indices = with_index((*block).indices, texel, index);
            }
        }
    }
}
