// Values follow their keys through the stage.

#import primitives/sort/teams

@group(0) @binding(6) var<storage, read> values_in: array<u32>;
@group(0) @binding(7) var<storage, read_write> values_out: array<u32>;

var<private> values: array<u32, ITEMS>;

// Called before the look-back, which hides the wait for memory.
fn load_values(group: Workgroup, thread: Thread, first: u32, length: u32) {
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if source_place(group, thread, item) < length {
            values[item] = values_in[first + source_place(group, thread, item)];
        }
    }
}

fn store_values(thread: Thread, length: u32, half: u32) {
    stage_half(&values, half);
    workgroupBarrier();
    #unroll
    for (var item = 0u; item < HALF_ITEMS; item++) {
        let place = item * WORKGROUP_SIZE + thread.index;
        if half * HALF_TILE + place < length {
            values_out[destinations[item]] = atomicLoad(&stage[place]);
        }
    }
}
