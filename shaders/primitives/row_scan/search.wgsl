// From a cell's number to its rectangle.

#import primitives/row_scan/types

#if WRITES_MARKS
@group(0) @binding(1) var<storage, read_write> row_work: RowWork;
#else
@group(2) @binding(1) var<storage, read> row_work: RowWork;
#endif

// The last of these rectangles that starts at or before the cell, which skips the empty ones.
fn row_search(cell: u32, first: u32, last: u32) -> u32 {
    var low = first;
    var candidates = max(first, last) - first + 1u;
    while candidates > 1u {
        let half = candidates / 2u;
        low += select(0u, half, row_work.starts[low + half] <= cell);
        candidates -= half;
    }
    return low;
}
