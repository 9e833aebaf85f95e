// Ranking by ballots.

#import primitives/sort/teams

// The number of the team's earlier keys that have this digit.
fn rank_in_team(group: Workgroup, thread: Thread, digit: u32) -> u32 {
    // The lanes that agree on every bit. A ballot's words past the subgroup's size fold away.
    var peers = lanes_below(group.lanes);
    #unroll
    for (var bit = 0u; bit < DIGIT_BITS; bit++) {
        let is_set = (digit & (1u << bit)) != 0u;
        peers &= subgroupBallot(is_set) ^ vec4(select(0xffffffffu, 0u, is_set));
    }
    let earlier_peers = count_lanes(peers & lanes_below(thread.lane));
    let turns = team_size(group) / group.lanes;
    var word = 0u;
    for (var turn = 0u; turn < turns; turn++) {
        if earlier_peers == 0u && turn == thread.index / group.lanes % turns {
            let added = count_lanes(peers) << counter_shift(group, thread);
            word = atomicAdd(&stage[counter_index(group, thread, digit)], added);
        }
        if turns > 1u {
            workgroupBarrier();
        }
    }
    // The shuffle also keeps the next round's additions behind this one's.
    return counter_value(group, thread, subgroupShuffle(word, first_lane(group, peers))) + earlier_peers;
}

fn lanes_below(lane: u32) -> vec4<u32> {
    let word = vec4(0u, 1u, 2u, 3u);
    let whole = select(vec4(0u), vec4(0xffffffffu), word < vec4(lane / 32u));
    return select(whole, vec4((1u << (lane % 32u)) - 1u), word == vec4(lane / 32u));
}

fn count_lanes(lanes: vec4<u32>) -> u32 {
    let counts = countOneBits(lanes);
    return counts.x + counts.y + counts.z + counts.w;
}

fn first_lane(group: Workgroup, lanes: vec4<u32>) -> u32 {
    if group.lanes <= 32u {
        return firstTrailingBit(lanes.x);
    }
    // An empty word gives all ones, which no other exceeds.
    let firsts = firstTrailingBit(lanes) | vec4(0u, 32u, 64u, 96u);
    return min(min(firsts.x, firsts.y), min(firsts.z, firsts.w));
}
