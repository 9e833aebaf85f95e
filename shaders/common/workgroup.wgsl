// What both paths of the workgroup operations share. A kernel declares
// `@compute @workgroup_size(WORKGROUP_SIZE) fn main(invocation: Invocation)` and starts with
// `let thread = locate(invocation);`. All threads call the operations together.

const WORKGROUP_SIZE = 256u;

struct Thread {
    // The thread's place in the order of reductions and scans. It need not be the local index.
    index: u32,
    // The workgroup's number in a grid that may be folded into two dimensions.
    group: u32,
    // The place in the subgroup and the subgroup's size: 0 and 1 on the shared-memory path.
    lane: u32,
    lanes: u32,
}

struct Scanned {
    // The combination of the values of all earlier threads.
    before: Element,
    total: Element,
}
