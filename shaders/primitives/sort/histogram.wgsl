// Counts the digits of all passes in one read of the keys. Each workgroup takes many tiles, so
// that few of its additions reach the totals.

#import primitives/sort/digits

var<workgroup> counts: array<atomic<u32>, MAX_PASSES * RADIX>;

fn count_digits(key: u32) {
    #unroll
    for (var number = 0u; number < MAX_PASSES; number++) {
        if sort_pass.first_bit + DIGIT_BITS * number < sort_pass.end_bit {
            atomicAdd(&counts[number * RADIX + digit_in_pass(to_ordered(key), number)], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    if group.id.x >= level_extent.groups {
        return;
    }
    #unroll
    for (var number = 0u; number < MAX_PASSES; number++) {
        atomicStore(&counts[number * RADIX + thread.index], 0u);
    }
    workgroupBarrier();
    for (var tile = group.id.x; tile < level_extent.groups; tile += sort_pass.histogram_workgroups) {
        atomicStore(&progress[progress_index(0u, tile, thread.index)], 0u);
        let first = tile * TILE + thread.index;
        if level_extent.count - tile * TILE >= TILE {
            var keys: array<u32, ITEMS>;
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                keys[item] = keys_in[first + item * WORKGROUP_SIZE];
            }
            #unroll
            for (var item = 0u; item < ITEMS; item++) {
                count_digits(keys[item]);
            }
        } else {
            for (var index = first; index < level_extent.count; index += WORKGROUP_SIZE) {
                count_digits(keys_in[index]);
            }
        }
    }
    workgroupBarrier();
    #unroll
    for (var number = 0u; number < MAX_PASSES; number++) {
        let count = atomicLoad(&counts[number * RADIX + thread.index]);
        if count != 0u {
            atomicAdd(&totals.digits[number * RADIX + thread.index], count);
        }
    }
}
