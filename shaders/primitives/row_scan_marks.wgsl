// The second step of a row scan: the rectangle of every ROW_MARK_STEP-th cell, so that a cell's own
// search is short, and within a large rectangle takes no step at all.

@group(0) @binding(0) var<uniform> marks: u32;
@group(0) @binding(1) var<storage, read_write> row_work: RowWork;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) grid: vec3<u32>) {
    let mark = id.y * grid.x * 256u + id.x;
    if mark < marks {
        let last = max(row_work.rectangles, 1u) - 1u;
        row_work.starts[row_work.rectangles + mark] = row_search(mark * ROW_MARK_STEP, 0u, last);
    }
}
