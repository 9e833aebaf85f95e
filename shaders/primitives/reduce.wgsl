// One pass of a reduction: each workgroup folds a tile of `extent.count` elements into one. The
// passes between the first and the last go back and forth within `partials`.

struct ReducePass {
    source: u32,
    destination: u32,
    reads_input: u32,
    writes_output: u32,
}

@group(0) @binding(0) var<uniform> extent: Extent;
@group(0) @binding(1) var<uniform> offsets: ReducePass;
@group(0) @binding(2) var<storage, read> input: array<Element>;
@group(0) @binding(3) var<storage, read_write> partials: array<Element>;
@group(0) @binding(4) var<storage, read_write> output: array<Element>;

const TILE = WORKGROUP_SIZE * ITEMS;
// Where the order is free, neighbouring threads read neighbouring elements.
const THREAD_STEP = select(ITEMS, 1u, COMMUTATIVE);
const ITEM_STEP = select(1u, WORKGROUP_SIZE, COMMUTATIVE);

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    if thread.group >= extent.groups {
        return;
    }
    let first = thread.group * TILE + thread.index * THREAD_STEP;
    var total = identity();
    if offsets.reads_input == 0u {
        for (var item = 0u; item < ITEMS; item++) {
            if first + item * ITEM_STEP < extent.count {
                total = combine(total, partials[offsets.source + first + item * ITEM_STEP]);
            }
        }
    } else if extent.count - thread.group * TILE >= TILE {
        for (var item = 0u; item < ITEMS; item++) {
            total = combine(total, input[first + item * ITEM_STEP]);
        }
    } else {
        for (var item = 0u; item < ITEMS; item++) {
            if first + item * ITEM_STEP < extent.count {
                total = combine(total, input[first + item * ITEM_STEP]);
            }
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
