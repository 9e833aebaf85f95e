// Workgroup operations for subgroups of 8 lanes or more. The size is read here and never assumed:
// a driver may choose another for each shader.

struct Invocation {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
}

var<workgroup> subgroup_totals: array<Element, WORKGROUP_SIZE / 8u>;

fn locate(invocation: Invocation) -> Thread {
    return Thread(
        invocation.subgroup * invocation.lanes + invocation.lane,
        invocation.group.y * invocation.grid.x + invocation.group.x,
        invocation.lane,
        invocation.lanes,
    );
}

// The combination of every thread's value, in thread 0 only.
fn workgroup_reduce(thread: Thread, value: Element) -> Element {
    var total = subgroup_reduce(thread, value);
    workgroupBarrier(); // An earlier operation may still be reading.
    if thread.lane == 0u {
        subgroup_totals[thread.index / thread.lanes] = total;
    }
    workgroupBarrier();
    if thread.index == 0u {
        for (var subgroup = 1u; subgroup < WORKGROUP_SIZE / thread.lanes; subgroup++) {
            total = combine(total, subgroup_totals[subgroup]);
        }
    }
    return total;
}

fn workgroup_scan(thread: Thread, value: Element) -> Scanned {
    let own_subgroup = thread.index / thread.lanes;
    let within = subgroup_scan(thread, value);
    workgroupBarrier(); // An earlier operation may still be reading.
    if thread.lane == thread.lanes - 1u {
        subgroup_totals[own_subgroup] = combine(within, value);
    }
    workgroupBarrier();
    var before = identity();
    var total = identity();
    for (var subgroup = 0u; subgroup < WORKGROUP_SIZE / thread.lanes; subgroup++) {
        if subgroup == own_subgroup {
            before = total;
        }
        total = combine(total, subgroup_totals[subgroup]);
    }
    return Scanned(combine(before, within), total);
}
