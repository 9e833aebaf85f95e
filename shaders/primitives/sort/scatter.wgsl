// One pass of the sort. A workgroup sorts its tile by one digit in workgroup memory, learns by
// look-back where each digit's run belongs, and writes the runs out. The tile goes through that memory a half
// at a time, which leaves room for more workgroups.

#import primitives/look_back
#import primitives/sort/teams
#if SUBGROUPS
#import primitives/sort/rank_subgroups
#else
#import primitives/sort/rank_shared
#endif
#if WITH_VALUES
#import primitives/sort/values
#endif

@group(0) @binding(5) var<storage, read_write> keys_out: array<u32>;

// The earlier tiles that a thread reads at once.
const LOOK_BACK_BATCH = 4u;

// For each digit, a recomputed tile's count, then the step from the stage to the output.
var<workgroup> by_digit: array<atomic<u32>, RADIX>;
var<workgroup> own_tile: u32;
// 1 more than the latest tile that a thread has given up on.
var<workgroup> silent_end: atomic<u32>;

var<private> keys: array<u32, ITEMS>;

fn load_keys(group: Workgroup, thread: Thread, first: u32, length: u32) {
    if length == TILE {
        #unroll
        for (var item = 0u; item < ITEMS; item++) {
            keys[item] = to_ordered(keys_in[first + source_place(group, thread, item)]);
        }
        return;
    }
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        keys[item] = 0xffffffffu; // Padding sorts last, and no tile follows to count it.
        if source_place(group, thread, item) < length {
            keys[item] = to_ordered(keys_in[first + source_place(group, thread, item)]);
        }
    }
}

// Replaces the teams' counts of the thread's digit by the places of their first such keys, and
// returns the digit's place and count in the tile.
fn place_teams(group: Workgroup, thread: Thread, tile: u32) -> vec2<u32> {
    const IN_EACH_COUNTER = select(1u, 0x10001u, TEAMS_IN_WORD == 2u);
    var before_team: array<u32, COUNTER_ROWS>;
    var count = 0u;
    for (var row = 0u; row < COUNTER_ROWS; row++) {
        let word = atomicLoad(&stage[row * RADIX + thread.index]);
        before_team[row] = count * IN_EACH_COUNTER + select(0u, word << 16u, TEAMS_IN_WORD == 2u);
        count += (word & 0xffffu) + (word >> 16u);
    }
    publish(thread, tile, STATUS_OWN | count);
    let place = workgroup_scan(group, thread, count).before;
    for (var row = 0u; row < COUNTER_ROWS; row++) {
        atomicStore(&stage[row * RADIX + thread.index], before_team[row] + place * IN_EACH_COUNTER);
    }
    return vec2(place, count);
}

fn publish(thread: Thread, tile: u32, word: u32) {
    atomicStore(&progress[progress_index(sort_pass.number, tile, thread.index)], word);
}

// The count of the thread's digit in an earlier tile, which is always a full one.
fn recount(thread: Thread, tile: u32) -> u32 {
    atomicStore(&by_digit[thread.index], 0u);
    if thread.index == 0u {
        atomicStore(&silent_end, 0u);
    }
    workgroupBarrier();
    for (var place = thread.index; place < TILE; place += WORKGROUP_SIZE) {
        atomicAdd(&by_digit[digit_of(to_ordered(keys_in[tile * TILE + place]))], 1u);
    }
    workgroupBarrier();
    return atomicLoad(&by_digit[thread.index]);
}

// The count of the thread's digit in all earlier tiles.
fn look_back(thread: Thread, tile: u32) -> u32 {
    var sum = 0u;
    var remaining = tile;
    loop {
        var polls = 0u;
        while remaining > 0u && polls < LOOK_BACK_POLLS && !look_back_ignores(tile, remaining - 1u) {
            var words: array<u32, LOOK_BACK_BATCH>;
            for (var step = 0u; step < LOOK_BACK_BATCH; step++) {
                let earlier = remaining - min(step + 1u, remaining);
                let index = progress_index(sort_pass.number, earlier, thread.index);
                words[step] = atomicLoad(&progress[index]);
            }
            var going = true;
            for (var step = 0u; step < LOOK_BACK_BATCH; step++) {
                going = going && remaining > 0u && words[step] >= STATUS_OWN;
                if going {
                    sum += words[step] & ~STATUS_MASK;
                    remaining = select(remaining - 1u, 0u, words[step] >= STATUS_INCLUSIVE);
                }
            }
            polls = select(0u, polls + 1u, words[0] == STATUS_SILENT);
        }
        if remaining > 0u {
            atomicMax(&silent_end, remaining);
        }
        let end = workgroupUniformLoad(&silent_end);
        if end == 0u {
            break;
        }
        let count = recount(thread, end - 1u);
        if remaining == end {
            sum += count;
            remaining--;
        }
    }
    return sum;
}

// Writes out the keys that are on the stage, and then their values.
fn store_half(thread: Thread, length: u32, half: u32) {
    workgroupBarrier();
    #unroll
    for (var item = 0u; item < HALF_ITEMS; item++) {
        let place = item * WORKGROUP_SIZE + thread.index;
        let key = atomicLoad(&stage[place]);
        destinations[item] = half * HALF_TILE + place + atomicLoad(&by_digit[digit_of(key)]);
        if half * HALF_TILE + place < length {
            keys_out[destinations[item]] = from_ordered(key);
        }
    }
#if WITH_VALUES
    store_values(thread, length, half);
#endif
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let thread = locate(group, invocation);
    if thread.index == 0u {
        own_tile = atomicAdd(&totals.next_tile[sort_pass.number], 1u);
        atomicStore(&silent_end, 0u);
    }
    for (var row = 0u; row < RANK_WORDS / RADIX; row++) {
        atomicStore(&stage[row * RADIX + thread.index], 0u);
    }
    let tile = workgroupUniformLoad(&own_tile);
    if tile >= level_extent.groups {
        return;
    }
    let length = min(level_extent.count - tile * TILE, TILE);
    load_keys(group, thread, tile * TILE, length);
    let digit_start = atomicLoad(&totals.digits[sort_pass.number * RADIX + thread.index]);
    atomicStore(&progress[progress_index(sort_pass.number + 1u, tile, thread.index)], 0u);

    // Counting before ranking lets later tiles have this one's counts all the sooner.
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        atomicAdd(&stage[counter_index(group, thread, digit_of(keys[item]))], 1u << counter_shift(group, thread));
    }
    workgroupBarrier();
    let own_digit = place_teams(group, thread, tile);
    workgroupBarrier();
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        ranks[item] = rank_in_team(group, thread, digit_of(keys[item]));
    }
    stage_half(&keys, 0u);
#if WITH_VALUES
    load_values(group, thread, tile * TILE, length);
#endif

    let earlier = look_back(thread, tile);
    publish(thread, tile, STATUS_INCLUSIVE | (earlier + own_digit.y));
    atomicStore(&by_digit[thread.index], digit_start + earlier - own_digit.x);
    store_half(thread, length, 0u);
    stage_half(&keys, 1u);
    store_half(thread, length, 1u);
}
