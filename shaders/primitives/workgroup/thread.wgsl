// Who is running. A kernel declares
// `@compute @workgroup_size(WORKGROUP_SIZE) fn main(group: Workgroup, invocation: Invocation)`
// and starts with `let thread = locate(group, invocation);`.

const WORKGROUP_SIZE = 256u;

// What is the same for all threads. It has a struct of its own because WebGPU allows a barrier only
// under conditions that it can prove uniform, and takes a struct as a whole.
struct Workgroup {
    @builtin(workgroup_id) id: vec3<u32>,
#if ALWAYS_DIRECT
    // Direct3D 12 can give 0 for this in an indirect dispatch.
    @builtin(num_workgroups) grid: vec3<u32>,
#endif
#if SUBGROUPS
    // Read here and never assumed: a driver may choose another size for each shader.
    @builtin(subgroup_size) lanes: u32,
#endif
}

struct Invocation {
#if SUBGROUPS
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_invocation_id) lane: u32,
#else
    @builtin(local_invocation_index) index: u32,
#endif
}

struct Thread {
    // The thread's place in the order of reductions and scans. It need not be the local index.
    index: u32,
    // Its place in its subgroup, or 0 without subgroups.
    lane: u32,
}

fn locate(group: Workgroup, invocation: Invocation) -> Thread {
#if SUBGROUPS
    return Thread(invocation.subgroup * group.lanes + invocation.lane, invocation.lane);
#else
    return Thread(invocation.index, 0u);
#endif
}
