// A reduction and an exclusive scan across one subgroup: built in where the monoid has that, and
// by shuffles otherwise.

#import <monoid> // Element, identity, combine
#import <lanes> // shuffle_xor, shuffle_up, built_in_reduce, built_in_scan: on each number of an Element
#import primitives/workgroup/thread

// The result is in lane 0, whose partner at every step holds later lanes.
fn subgroup_reduce(group: Workgroup, value: Element) -> Element {
#if BUILT_IN_REDUCE
    return built_in_reduce(value);
#else
    var total = value;
    for (var distance = 1u; distance < group.lanes; distance *= 2u) {
        total = combine(total, shuffle_xor(total, distance));
    }
    return total;
#endif
}

fn subgroup_scan(group: Workgroup, thread: Thread, value: Element) -> Element {
#if BUILT_IN_SCAN
    return built_in_scan(value);
#else
    var through = value;
    for (var distance = 1u; distance < group.lanes; distance *= 2u) {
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
#endif
}
