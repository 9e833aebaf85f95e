// Ranking in shared memory.

#import primitives/sort/teams

// The key's place in the sorted tile. The team's counter has that of its next key with this digit.
fn rank_in_team(group: Workgroup, thread: Thread, digit: u32) -> u32 {
    let members = COUNTER_WORDS + thread.index / 32u * RADIX + digit;
    let own_bit = 1u << (thread.index % 32u);
    atomicOr(&stage[members], own_bit);
    workgroupBarrier();
    let peers = atomicLoad(&stage[members]);
    let word = atomicLoad(&stage[counter_index(group, thread, digit)]);
    let earlier_peers = countOneBits(peers & (own_bit - 1u));
    workgroupBarrier();
    // Each member clears only its own bit, since others may be in the next round already.
    atomicAnd(&stage[members], ~own_bit);
    if earlier_peers == 0u {
        atomicAdd(&stage[counter_index(group, thread, digit)], countOneBits(peers) << counter_shift(group, thread));
    }
    return counter_value(group, thread, word) + earlier_peers;
}
