// Workgroup operations for subgroups of 8 lanes or more: within each subgroup, then between them.

#import primitives/workgroup/operations
#import primitives/workgroup/shuffles

var<workgroup> subgroup_totals: array<Element, WORKGROUP_SIZE / 8u>;

#if BY_NUMBERS
#import primitives/workgroup/by_numbers
#else
// The combination of every thread's value, in thread 0 only.
fn workgroup_reduce(group: Workgroup, thread: Thread, value: Element) -> Element {
    var total = subgroup_reduce(group, value);
    workgroupBarrier(); // An earlier operation may still be reading.
    if thread.lane == 0u {
        subgroup_totals[thread.index / group.lanes] = total;
    }
    workgroupBarrier();
    if thread.index == 0u {
        for (var subgroup = 1u; subgroup < WORKGROUP_SIZE / group.lanes; subgroup++) {
            total = combine(total, subgroup_totals[subgroup]);
        }
    }
    return total;
}
#endif

fn workgroup_scan(group: Workgroup, thread: Thread, value: Element) -> Scanned {
    let own_subgroup = thread.index / group.lanes;
    let within = subgroup_scan(group, thread, value);
    workgroupBarrier(); // An earlier operation may still be reading.
    if thread.lane == group.lanes - 1u {
        subgroup_totals[own_subgroup] = combine(within, value);
    }
    workgroupBarrier();
    var before = identity();
    var total = identity();
    for (var subgroup = 0u; subgroup < WORKGROUP_SIZE / group.lanes; subgroup++) {
        if subgroup == own_subgroup {
            before = total;
        }
        total = combine(total, subgroup_totals[subgroup]);
    }
    return Scanned(combine(before, within), total);
}
