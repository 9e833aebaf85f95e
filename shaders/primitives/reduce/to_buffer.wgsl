// Where a reduction's totals go, unless a kernel has a use of its own for them.

#import <monoid> // Element
#import primitives/workgroup/thread

@group(0) @binding(4) var<storage, read_write> output: array<Element>;

// All threads call this together, with the total in thread 0.
fn store_total(thread: Thread, index: u32, total: Element) {
    if thread.index == 0u {
        output[index] = total;
    }
}
