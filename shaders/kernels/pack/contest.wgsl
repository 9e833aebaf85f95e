// Which of a workgroup's 32 threads has found the cheapest block.

// The cost's bits, which order as it does, with the thread's number in the lowest.
var<workgroup> winner: atomic<u32>;

// All the threads call it. None wins unless it is below `to_beat`.
fn wins(thread: u32, cost: f32, to_beat: f32) -> bool {
    if thread == 0u {
        atomicStore(&winner, 0xffffffffu);
    }
    workgroupBarrier();
    let entry = (bitcast<u32>(cost) & ~31u) | thread;
    if cost < to_beat {
        atomicMin(&winner, entry);
    }
    workgroupBarrier();
    return cost < to_beat && entry == atomicLoad(&winner);
}
