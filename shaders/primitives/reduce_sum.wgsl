// Integers add up to the same sum in any order, so two levels do for any count: the tiles add to
// one of a few sums, and one workgroup collects those and leaves them 0 for the next call.

@group(0) @binding(3) var<storage, read_write> sums: array<atomic<Element>, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    var total = identity();
    if offsets.reads_input != 0u {
        total = reduce_input(thread);
    } else {
        total = atomicExchange(&sums[thread.index], identity());
    }
    total = workgroup_reduce(thread, total);
    if thread.index == 0u {
        if offsets.writes_output == 0u {
            atomicAdd(&sums[thread.group % WORKGROUP_SIZE], total);
        } else {
            output[offsets.destination] = total;
        }
    }
}
