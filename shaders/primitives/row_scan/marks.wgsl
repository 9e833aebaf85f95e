// The second step of a row scan: the rectangle of every ROW_MARK_STEP-th cell, so that a cell's own
// search is short, and within a large rectangle takes no step at all.

#import primitives/level
#import primitives/row_scan/search

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(group: Workgroup, invocation: Invocation) {
    let mark = workgroup_number(group) * WORKGROUP_SIZE + locate(group, invocation).index;
    if mark < level_extent.count {
        let last = max(row_work.rectangles, 1u) - 1u;
        row_work.starts[row_work.rectangles + mark] = row_search(mark * ROW_MARK_STEP, 0u, last);
    }
}
