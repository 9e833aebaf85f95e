// What the kernels of the radix sort share. There are as many digits as threads in a workgroup,
// and each thread looks after one.

#import primitives/level
#import primitives/workgroup/operations
#const DIGIT_BITS
#const MAX_PASSES
#const ITEMS
#const FLIP_ALL
#const FLIP_NEGATIVE

const RADIX = 1u << DIGIT_BITS;
const TILE = WORKGROUP_SIZE * ITEMS;
const SIGN = 0x80000000u;

struct SortPass {
    first_bit: u32,
    end_bit: u32,
    number: u32,
    histogram_workgroups: u32,
}

struct Totals {
    // Each pass's count of each digit, and then the prefix sums of those.
    digits: array<atomic<u32>, MAX_PASSES * RADIX>,
    // Tiles are handed out in the order in which workgroups start, so none waits for one that has
    // yet to start.
    next_tile: array<atomic<u32>, MAX_PASSES>,
}

@group(0) @binding(1) var<uniform> sort_pass: SortPass;
@group(0) @binding(2) var<storage, read_write> totals: Totals;
// The look-back's words, for each tile and digit. There are two sets: a pass uses one and clears
// the other for the next pass.
@group(0) @binding(3) var<storage, read_write> progress: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read> keys_in: array<u32>;

fn progress_index(pass_number: u32, tile: u32, digit: u32) -> u32 {
    return ((pass_number % 2u) * level_extent.groups + tile) * RADIX + digit;
}

// Maps a key to bits whose unsigned order is the order wanted.
fn to_ordered(key: u32) -> u32 {
    return key ^ FLIP_ALL ^ select(0u, FLIP_NEGATIVE, key >= SIGN);
}

fn from_ordered(ordered: u32) -> u32 {
    let key = ordered ^ FLIP_ALL;
    return key ^ select(0u, FLIP_NEGATIVE, key >= SIGN);
}

fn digit_in_pass(ordered: u32, pass_number: u32) -> u32 {
    let shift = sort_pass.first_bit + DIGIT_BITS * pass_number;
    return (ordered >> shift) & ((1u << min(sort_pass.end_bit - shift, DIGIT_BITS)) - 1u);
}

fn digit_of(ordered: u32) -> u32 {
    return digit_in_pass(ordered, sort_pass.number);
}
