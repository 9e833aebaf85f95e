// Workgroup operations in shared memory alone. Large elements get fewer slots than there are
// threads, and the threads that share a slot take turns.

#import primitives/workgroup/operations
#const SLOT_COUNT
#if BY_NUMBERS
#import <numbers> // combine_numbers
#const NUMBERS
#endif

const SLOT_TURNS = WORKGROUP_SIZE / SLOT_COUNT;
const SLOT_RUNS = 16u;
const SLOT_RUN_LENGTH = SLOT_COUNT / SLOT_RUNS;

var<workgroup> workgroup_slots: array<Element, SLOT_COUNT>;

// Combines the value into a slot, and returns what earlier turns had put there.
fn fill_slots(slot: u32, own_turn: u32, value: Element) -> Element {
    var before = identity();
    workgroupBarrier(); // An earlier operation may still be reading.
    if own_turn == 0u {
        workgroup_slots[slot] = value;
    }
    workgroupBarrier();
    for (var turn = 1u; turn < SLOT_TURNS; turn++) {
        if turn == own_turn {
            before = workgroup_slots[slot];
            workgroup_slots[slot] = combine(before, value);
        }
        workgroupBarrier();
    }
    return before;
}

// The combination of every thread's value, in thread 0 only.
fn workgroup_reduce(group: Workgroup, thread: Thread, value: Element) -> Element {
    // Where the order is free, neighbours work at the same time and on neighbouring slots.
    if COMMUTATIVE {
        fill_slots(thread.index % SLOT_COUNT, thread.index / SLOT_COUNT, value);
    } else {
        fill_slots(thread.index / SLOT_TURNS, thread.index % SLOT_TURNS, value);
    }
#if BY_NUMBERS
    // A long array whose numbers are each combined alone has a thread for each.
    if thread.index < NUMBERS {
        var total = workgroup_slots[0][thread.index];
        for (var slot = 1u; slot < SLOT_COUNT; slot++) {
            total = combine_numbers(total, workgroup_slots[slot][thread.index]);
        }
        workgroup_slots[0][thread.index] = total;
    }
    workgroupBarrier();
#else
    for (var level = 1u; (SLOT_COUNT >> level) > 0u; level++) {
        let pairs = SLOT_COUNT >> level;
        if thread.index < pairs {
            let left = select(thread.index << level, thread.index, COMMUTATIVE);
            let right = left + select(1u << (level - 1u), pairs, COMMUTATIVE);
            workgroup_slots[left] = combine(workgroup_slots[left], workgroup_slots[right]);
        }
        workgroupBarrier();
    }
#endif
    return workgroup_slots[0];
}

fn workgroup_scan(group: Workgroup, thread: Thread, value: Element) -> Scanned {
    let slot = thread.index / SLOT_TURNS;
    let within_slot = fill_slots(slot, thread.index % SLOT_TURNS, value);
    if thread.index < SLOT_RUNS {
        let first = thread.index * SLOT_RUN_LENGTH;
        var through = workgroup_slots[first];
        for (var step = 1u; step < SLOT_RUN_LENGTH; step++) {
            through = combine(through, workgroup_slots[first + step]);
            workgroup_slots[first + step] = through;
        }
    }
    workgroupBarrier();
    var before = identity();
    var total = identity();
    for (var run = 0u; run < SLOT_RUNS; run++) {
        if run == slot / SLOT_RUN_LENGTH {
            before = total;
        }
        total = combine(total, workgroup_slots[(run + 1u) * SLOT_RUN_LENGTH - 1u]);
    }
    if slot % SLOT_RUN_LENGTH != 0u {
        before = combine(before, workgroup_slots[slot - 1u]);
    }
    return Scanned(combine(before, within_slot), total);
}
