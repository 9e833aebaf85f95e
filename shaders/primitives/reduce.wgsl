// One level of a reduction. Those between the first and the last go back and forth in `partials`.

@group(0) @binding(3) var<storage, read_write> partials: array<Element>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    if thread.group >= extent.groups {
        return;
    }
    var total = identity();
    if offsets.reads_input != 0u {
        total = reduce_input(thread);
    } else {
        for (var item = 0u; item < ITEMS; item++) {
            let index = reduce_index(thread, item);
            let value = partials[offsets.source + reduce_clamped(index)];
            total = combine(total, reduce_kept(index, value));
        }
    }
    total = workgroup_reduce(thread, total);
    if thread.index == 0u {
        if offsets.writes_output == 0u {
            partials[offsets.destination + thread.group] = total;
        } else {
            output[offsets.destination] = total;
        }
    }
}
