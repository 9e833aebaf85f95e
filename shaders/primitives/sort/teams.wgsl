// How a workgroup shares out its tile. The threads form teams. A team takes consecutive keys, one a
// member in each round, and ranks them among its own keys of the same digit. A prefix sum over
// teams and digits says where those start.

#import primitives/sort/digits
#const HALF_ITEMS

const HALF_TILE = TILE / 2u;

// There are at most 8 teams, each with a counter for each digit.
const COUNTER_ROWS = 8u / TEAMS_IN_WORD;
const COUNTER_WORDS = COUNTER_ROWS * RADIX;

#if SUBGROUPS
const TEAMS_IN_WORD = 1u;
const RANK_WORDS = COUNTER_WORDS;

// A subgroup, or enough small ones to make 32 threads.
fn team_size(group: Workgroup) -> u32 {
    return max(group.lanes, 32u);
}
#else
// After the counters, each team has a word for each digit, in which its members set their bits. To leave room
// for those, two teams share each counter's word.
const TEAMS_IN_WORD = 2u;
const RANK_WORDS = COUNTER_WORDS + WORKGROUP_SIZE / 32u * RADIX;

fn team_size(group: Workgroup) -> u32 {
    return 32u;
}
#endif

// The teams' counters, and then the keys and the values of each half of the sorted tile.
var<workgroup> stage: array<atomic<u32>, max(HALF_TILE, RANK_WORDS)>;

// Each of the thread's items' place in the sorted tile.
var<private> ranks: array<u32, ITEMS>;
// Where in the output the thread's share of the stage goes.
var<private> destinations: array<u32, HALF_ITEMS>;

fn counter_index(group: Workgroup, thread: Thread, digit: u32) -> u32 {
    return thread.index / team_size(group) / TEAMS_IN_WORD * RADIX + digit;
}

fn counter_shift(group: Workgroup, thread: Thread) -> u32 {
    return thread.index / team_size(group) % TEAMS_IN_WORD * 16u;
}

fn counter_value(group: Workgroup, thread: Thread, word: u32) -> u32 {
    return select(word, (word >> counter_shift(group, thread)) & 0xffffu, TEAMS_IN_WORD == 2u);
}

// Where in the tile the thread's item comes from.
fn source_place(group: Workgroup, thread: Thread, item: u32) -> u32 {
    let size = team_size(group);
    return (thread.index / size * ITEMS + item) * size + thread.index % size;
}

// Puts those of the thread's keys or values that belong in one half of the sorted tile in their places.
fn stage_half(items: ptr<private, array<u32, ITEMS>>, half: u32) {
    workgroupBarrier();
    #unroll
    for (var item = 0u; item < ITEMS; item++) {
        if (ranks[item] >= HALF_TILE) == (half == 1u) {
            atomicStore(&stage[ranks[item] - half * HALF_TILE], (*items)[item]);
        }
    }
}
