// What both kinds of reduction share: each workgroup folds a tile of `extent.count` elements.

struct ReducePass {
    source: u32,
    destination: u32,
    reads_input: u32,
    writes_output: u32,
}

@group(0) @binding(0) var<uniform> extent: Extent;
@group(0) @binding(1) var<uniform> offsets: ReducePass;
@group(0) @binding(2) var<storage, read> input: array<Element>;
@group(0) @binding(4) var<storage, read_write> output: array<Element>;

const TILE = WORKGROUP_SIZE * ITEMS;
// Where the order is free, neighbouring threads read neighbouring elements.
const THREAD_STEP = select(ITEMS, 1u, COMMUTATIVE);
const ITEM_STEP = select(1u, WORKGROUP_SIZE, COMMUTATIVE);

fn reduce_index(thread: Thread, item: u32) -> u32 {
    return thread.group * TILE + thread.index * THREAD_STEP + item * ITEM_STEP;
}

// An element past the end is loaded from the last one's place, and then dropped. With no test
// between the loads, they are all in flight at once.
fn reduce_clamped(index: u32) -> u32 {
    return min(index, max(extent.count, 1u) - 1u);
}

fn reduce_kept(index: u32, value: Element) -> Element {
    var kept = identity();
    if index < extent.count {
        kept = value;
    }
    return kept;
}

fn reduce_input(thread: Thread) -> Element {
    var total = identity();
    if (thread.group + 1u) * TILE <= extent.count {
        for (var item = 0u; item < ITEMS; item++) {
            total = combine(total, input[reduce_index(thread, item)]);
        }
    } else {
        for (var item = 0u; item < ITEMS; item++) {
            let index = reduce_index(thread, item);
            total = combine(total, reduce_kept(index, input[reduce_clamped(index)]));
        }
    }
    return total;
}
