// Brings the keys or the values back from scratch memory after an odd number of passes.

#import primitives/sort/digits

@group(0) @binding(5) var<storage, read_write> keys_out: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        let index = workgroup_number(group) * TILE + item * WORKGROUP_SIZE + thread.index;
        if index < level_extent.count {
            keys_out[index] = keys_in[index];
        }
    }
}
