// A subgroup's reduction and scan for a monoid that has no built-in ones.

// The result is in lane 0, whose partner at every step holds later lanes.
fn shuffled_reduce(thread: Thread, value: Element) -> Element {
    var total = value;
    for (var distance = 1u; distance < thread.lanes; distance *= 2u) {
        total = combine(total, shuffle_xor(total, distance));
    }
    return total;
}

// Exclusive.
fn shuffled_scan(thread: Thread, value: Element) -> Element {
    var through = value;
    for (var distance = 1u; distance < thread.lanes; distance *= 2u) {
        let earlier = shuffle_up(through, distance);
        if thread.lane >= distance {
            through = combine(earlier, through);
        }
    }
    var before = shuffle_up(through, 1u);
    if thread.lane == 0u {
        before = identity();
    }
    return before;
}
