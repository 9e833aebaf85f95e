// Ranking in shared memory. After the counters, each team has a word for each digit, in which its
// members set their bits.

const RANK_WORDS = COUNTER_WORDS + WORKGROUP_SIZE / 32u * RADIX;

fn team_size(thread: Thread) -> u32 {
    return 32u;
}

// The number of the team's earlier keys that have this digit.
fn rank_in_team(thread: Thread, digit: u32) -> u32 {
    let members = COUNTER_WORDS + thread.index / 32u * RADIX + digit;
    let own_bit = 1u << (thread.index % 32u);
    atomicOr(&stage[members], own_bit);
    workgroupBarrier();
    let peers = atomicLoad(&stage[members]);
    let word = atomicLoad(&stage[counter_index(thread, digit)]);
    let earlier_peers = countOneBits(peers & (own_bit - 1u));
    workgroupBarrier();
    // Each member clears only its own bit, since others may be in the next round already.
    atomicAnd(&stage[members], ~own_bit);
    if earlier_peers == 0u {
        atomicAdd(&stage[counter_index(thread, digit)], countOneBits(peers) << counter_shift(thread));
    }
    return counter_value(thread, word) + earlier_peers;
}
