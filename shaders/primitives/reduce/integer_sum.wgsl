// Integers add up to the same sum in any order, so two levels do for any count: the tiles add to
// one of a few sums, and one workgroup collects those and leaves them 0 for the next call.

#import <totals> // store_total
#import primitives/reduce/tile

@group(0) @binding(3) var<storage, read_write> sums: array<atomic<Element>, WORKGROUP_SIZE>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let number = workgroup_number(group);
    if number >= level_extent.groups {
        return;
    }
    var total = identity();
    if reduce_pass.reads_input != 0u {
        let first = number * TILE;
        total = reduce_input(thread, ReduceSpan(first, min(level_extent.count - first, TILE)));
    } else {
        total = atomicExchange(&sums[thread.index], identity());
    }
    total = workgroup_reduce(group, thread, total);
    if reduce_pass.is_last != 0u {
        store_total(thread, reduce_pass.destination, total);
    } else if thread.index == 0u {
        atomicAdd(&sums[number % WORKGROUP_SIZE], total);
    }
}
