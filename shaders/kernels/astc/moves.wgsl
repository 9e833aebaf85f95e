// Small changes to a block that lower its cost in light. `src/kernels/astc/moves.rs` is the twin.

#import kernels/astc/block

fn store_words(place: BlockPlace, own: vec4<u32>) {
    #unroll
    for (var i = 0u; i < 4u; i++) {
        words[4u * place.number + i] = own[i];
    }
}

fn store_block(place: BlockPlace, block: AstcBlock) {
    store_words(place, to_words(block));
    let ends = end_levels(block);
    var stored = vec3(0.0);
    for (var i = 0u; i < 16u; i++) {
        stored += light_of_texel(place, i, decode(ends, block, i, index_of(block.indices, i)));
    }
    tallies[place.number].stored = stored;
}

fn care_of(block: AstcBlock) -> Care {
    let ends = end_levels(block);
    var light = vec3(0.0);
    var worst = 0.0;
    for (var i = 0u; i < 16u; i++) {
        let decoded = decode(ends, block, i, index_of(block.indices, i));
        light += decoded;
        worst = max(worst, texel_flaw(decoded, texels[i]));
    }
    return care_for(light, worst);
}

fn cost_of(block: AstcBlock) -> f32 {
    let ends = end_levels(block);
    var costs = vec3(0.0);
    var light = vec3(0.0);
    for (var i = 0u; i < 16u; i++) {
        let decoded = decode(ends, block, i, index_of(block.indices, i));
        costs += texel_costs(decoded, texels[i]);
        light += decoded;
    }
    return dot(costs + light_costs(light), vec3(1.0));
}

// Moves the ends a step at a time while that lowers the cost, and returns the cost. Its first turn moves nothing.
fn move_ends(block: ptr<function, AstcBlock>) -> f32 {
    let moves = 18u * line_count((*block).scheme);
    var cost = 3e38;
    var next = 0u;
    var failed = 0u;
    for (var made = 0u; failed < moves && made <= MOST_MOVES;) {
        var moved = *block;
        let fields = moved.lines[next / 18u].fields + tables.moves[next / 2u % 9u] * (f32(made > 0u) * select(1.0, -1.0, next % 2u == 1u));
        moved.lines[next / 18u].fields = fields;
        let mode = &tables.modes[moved.lines[next / 18u].mode];
        var own = cost;
        if all((fields[0] >= (*mode).least[0]) & (fields[0] <= (*mode).most[0]) & (fields[1] >= (*mode).least[1]) & (fields[1] <= (*mode).most[1])) {
            own = cost_of(moved);
        }
        if own < cost {
            *block = moved;
            cost = own;
            failed = 0u;
            made++;
        } else {
            next = (next + 1u) % moves;
            failed++;
        }
    }
    return cost;
}

// Moves single indices a step where that lowers the cost. Its first turn moves nothing.
fn move_indices(block: ptr<function, AstcBlock>) {
    var lowest = 3e38;
    for (var turn = 0u; turn <= 32u; turn++) {
        let texel = (max(turn, 1u) - 1u) / 2u;
        let index = index_of((*block).indices, texel) + select(select(1u, 0xffffffffu, turn % 2u == 1u), 0u, turn == 0u);
        if index < tables.schemes[(*block).scheme].count {
            var moved = *block;
            moved.indices = with_index(moved.indices, texel, index);
            let cost = cost_of(moved);
            if cost < lowest {
                lowest = cost;
                *block = moved;
            }
        }
    }
}

// Gives each texel the index that costs it least.
fn choose_indices(block: ptr<function, AstcBlock>) {
    let ends = end_levels(*block);
    for (var texel = 0u; texel < 16u; texel++) {
        var lowest = 3e38;
        for (var index = 0u; index < tables.schemes[(*block).scheme].count; index++) {
            let cost = dot(texel_costs(decode(ends, *block, texel, index), texels[texel]), vec3(1.0));
            if cost < lowest {
                lowest = cost;
                (*block).indices = with_index((*block).indices, texel, index);
            }
        }
    }
}
