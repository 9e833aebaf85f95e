// One level of a reduction. Those between the first and the last go back and forth in `partials`.

#import <totals> // store_total
#import primitives/reduce/tile

@group(0) @binding(3) var<storage, read_write> partials: array<Element>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    let number = workgroup_number(group);
    if number >= level_extent.groups {
        return;
    }
    let span = reduce_span(number);
    var total = identity();
    if reduce_pass.reads_input != 0u {
        total = reduce_input(thread, span);
    } else {
        for (var item = 0u; item < ITEMS; item++) {
            let place = reduce_place(thread, item);
            let value = partials[reduce_pass.source + reduce_clamped(span, place)];
            total = combine(total, reduce_kept(span, place, value));
        }
    }
    total = workgroup_reduce(group, thread, total);
    if reduce_pass.is_last != 0u {
        store_total(thread, reduce_pass.destination + number, total);
    } else if thread.index == 0u {
        partials[reduce_pass.destination + number] = total;
    }
}
