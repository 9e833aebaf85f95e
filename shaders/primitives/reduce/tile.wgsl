// What both kinds of reduction share: each workgroup folds one tile of one segment. The segments
// follow one another, and each has `level_extent.count` elements.

#import primitives/level
#import primitives/workgroup/operations
#const ITEMS

struct ReducePass {
    // Where this level's elements and its totals start.
    source: u32,
    destination: u32,
    segments: u32,
    reads_input: u32,
    is_last: u32,
}

@group(0) @binding(1) var<uniform> reduce_pass: ReducePass;
@group(0) @binding(2) var<storage, read> input: array<Element>;

const TILE = WORKGROUP_SIZE * ITEMS;
// Where the order is free, neighbouring threads read neighbouring elements.
const THREAD_STEP = select(ITEMS, 1u, COMMUTATIVE);
const ITEM_STEP = select(1u, WORKGROUP_SIZE, COMMUTATIVE);

// The elements of a tile.
struct ReduceSpan {
    first: u32,
    length: u32,
}

fn reduce_span(number: u32) -> ReduceSpan {
    let tiles = level_extent.groups / reduce_pass.segments;
    let within = number % tiles * TILE;
    return ReduceSpan(number / tiles * level_extent.count + within, min(level_extent.count - within, TILE));
}

fn reduce_place(thread: Thread, item: u32) -> u32 {
    return thread.index * THREAD_STEP + item * ITEM_STEP;
}

// An element past the end is loaded from the last one's place, and then dropped. With no test
// between the loads, they are all in flight at once.
fn reduce_clamped(span: ReduceSpan, place: u32) -> u32 {
    return span.first + min(place, max(span.length, 1u) - 1u);
}

fn reduce_kept(span: ReduceSpan, place: u32, value: Element) -> Element {
    var kept = identity();
    if place < span.length {
        kept = value;
    }
    return kept;
}

fn reduce_input(thread: Thread, span: ReduceSpan) -> Element {
    var total = identity();
    if span.length == TILE {
        for (var item = 0u; item < ITEMS; item++) {
            total = combine(total, input[span.first + reduce_place(thread, item)]);
        }
    } else {
        for (var item = 0u; item < ITEMS; item++) {
            let place = reduce_place(thread, item);
            total = combine(total, reduce_kept(span, place, input[reduce_clamped(span, place)]));
        }
    }
    return total;
}
