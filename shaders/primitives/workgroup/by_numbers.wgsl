// The reduction with subgroups, for a long array whose numbers are each combined alone. Three times
// over, a lane hands half of its numbers to a partner and takes the other half of the partner's.
// So an element of n numbers costs about n shuffles, and not n for each doubling of the lanes.

#import <numbers> // Number, combine_numbers
#import primitives/workgroup/subgroups
#const NUMBERS
// The numbers that a lane holds after each of the three steps.
#const NUMBERS_HALF
#const NUMBERS_QUARTER
#const NUMBERS_EIGHTH

// The combination of every thread's value, in thread 0 only.
fn workgroup_reduce(group: Workgroup, thread: Thread, value: Element) -> Element {
    var held: array<Number, NUMBERS_HALF>;
    #unroll
    for (var i = 0u; i < NUMBERS_HALF; i++) {
        held[i] = trade_numbers(thread, 4u, value[i], value[min(i + NUMBERS_HALF, NUMBERS - 1u)]);
    }
    #unroll
    for (var i = 0u; i < NUMBERS_QUARTER; i++) {
        held[i] = trade_numbers(thread, 2u, held[i], held[i + NUMBERS_QUARTER]);
    }
    #unroll
    for (var i = 0u; i < NUMBERS_EIGHTH; i++) {
        held[i] = trade_numbers(thread, 1u, held[i], held[i + NUMBERS_EIGHTH]);
    }
    for (var distance = 8u; distance < group.lanes; distance *= 2u) {
        #unroll
        for (var i = 0u; i < NUMBERS_EIGHTH; i++) {
            held[i] = combine_numbers(held[i], subgroupShuffleXor(held[i], distance));
        }
    }
    workgroupBarrier(); // An earlier operation may still be reading.
    #unroll
    for (var i = 0u; i < NUMBERS_EIGHTH; i++) {
        let number = thread.lane * NUMBERS_EIGHTH + i;
        if number < NUMBERS {
            subgroup_totals[thread.index / group.lanes][number] = held[i];
        }
    }
    workgroupBarrier();
    if thread.index < NUMBERS {
        var total = subgroup_totals[0][thread.index];
        for (var subgroup = 1u; subgroup < WORKGROUP_SIZE / group.lanes; subgroup++) {
            total = combine_numbers(total, subgroup_totals[subgroup][thread.index]);
        }
        subgroup_totals[0][thread.index] = total;
    }
    workgroupBarrier();
    var total: Element;
    if thread.index == 0u {
        total = subgroup_totals[0];
    }
    return total;
}

// Of two lanes that differ in one bit, the lower gets both `low` numbers and the higher both `high`.
fn trade_numbers(thread: Thread, bit: u32, low: Number, high: Number) -> Number {
    let is_higher = (thread.lane & bit) != 0u;
    return combine_numbers(select(low, high, is_higher), subgroupShuffleXor(select(high, low, is_higher), bit));
}
