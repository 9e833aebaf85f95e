// Ranking by ballots.

#import primitives/sort/teams
#import primitives/workgroup/ballots

// The key's place in the sorted tile. The team's counter has that of its next key with this digit.
fn rank_in_team(group: Workgroup, thread: Thread, digit: u32) -> u32 {
    // The lanes that agree on every bit. A ballot's words past the subgroup's size fold away.
    var peers = lanes_below(group.lanes);
    #unroll
    for (var bit = 0u; bit < DIGIT_BITS; bit++) {
        let is_set = (digit & (1u << bit)) != 0u;
        peers &= subgroupBallot(is_set) ^ vec4(select(0xffffffffu, 0u, is_set));
    }
    let earlier_peers = count_lanes(peers & lanes_below(thread.lane));
    let last_peer = last_lane(group, peers);
    let turns = team_size(group) / group.lanes;
    var before = 0u;
    for (var turn = 0u; turn < turns; turn++) {
        if thread.lane == last_peer && turn == thread.index / group.lanes % turns {
            before = atomicAdd(&stage[counter_index(group, thread, digit)], earlier_peers + 1u);
        }
        if turns > 1u {
            workgroupBarrier();
        }
    }
    // The shuffle also keeps the next round's additions behind this one's.
    return subgroupShuffle(before, last_peer) + earlier_peers;
}
