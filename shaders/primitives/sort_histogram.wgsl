// Counts the digits of all passes in one read of the keys. Each workgroup takes many tiles, so
// that few of its additions reach the totals.

var<workgroup> counts: array<atomic<u32>, MAX_PASSES * RADIX>;

fn count_digits(key: u32) {
    for (var number = 0u; number < MAX_PASSES; number++) {
        if sort_pass.first_bit + DIGIT_BITS * number < sort_pass.end_bit {
            atomicAdd(&counts[number * RADIX + digit_in_pass(to_ordered(key), number)], 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    if thread.group >= extent.groups {
        return;
    }
    for (var number = 0u; number < MAX_PASSES; number++) {
        atomicStore(&counts[number * RADIX + thread.index], 0u);
    }
    workgroupBarrier();
    for (var tile = thread.group; tile < extent.groups; tile += invocation.grid.x) {
        atomicStore(&progress[progress_index(0u, tile, thread.index)], 0u);
        let first = tile * TILE + thread.index;
        if extent.count - tile * TILE >= TILE {
            var keys: array<u32, ITEMS>;
            for (var item = 0u; item < ITEMS; item++) {
                keys[item] = keys_in[first + item * WORKGROUP_SIZE];
            }
            for (var item = 0u; item < ITEMS; item++) {
                count_digits(keys[item]);
            }
        } else {
            for (var index = first; index < extent.count; index += WORKGROUP_SIZE) {
                count_digits(keys_in[index]);
            }
        }
    }
    workgroupBarrier();
    for (var number = 0u; number < MAX_PASSES; number++) {
        let count = atomicLoad(&counts[number * RADIX + thread.index]);
        if count != 0u {
            atomicAdd(&totals.digits[number * RADIX + thread.index], count);
        }
    }
}
