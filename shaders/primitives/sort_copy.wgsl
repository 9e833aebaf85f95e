// Brings the keys or the values back from scratch memory after an odd number of passes.

@group(0) @binding(5) var<storage, read_write> keys_out: array<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    for (var item = 0u; item < ITEMS; item++) {
        let index = thread.group * TILE + item * WORKGROUP_SIZE + thread.index;
        if index < extent.count {
            keys_out[index] = keys_in[index];
        }
    }
}
