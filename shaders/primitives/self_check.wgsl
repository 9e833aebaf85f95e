// Reports the subgroup size, and which threads get the right answers from the subgroup
// operations that the primitives use. The monoid is the sum of u32.

#import primitives/workgroup/operations

// The size, then a 1 for each thread index that passed.
@group(0) @binding(0) var<storage, read_write> report: array<u32, 1u + WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    if thread.index == 0u {
        report[0] = group.lanes;
    }
    if group.lanes < 8u {
        return;
    }
    // The first n odd numbers sum to n².
    let scanned = workgroup_scan(group, thread, 2u * thread.index + 1u);
    let lanes = subgroupAdd(1u);
    let voters = dot(countOneBits(subgroupBallot(thread.lane % 2u == 1u)), vec4(1u));
    let partner = subgroupShuffleXor(thread.index, 5u);
    let passed = scanned.before == thread.index * thread.index
        && scanned.total == WORKGROUP_SIZE * WORKGROUP_SIZE
        && lanes == group.lanes
        && 2u * voters == group.lanes
        && partner == (thread.index ^ 5u);
    report[1u + thread.index] = u32(passed);
}
