// The last step of a row scan: one segmented scan over the cells of all rectangles, so that
// every thread has the same number of cells whatever the rectangles' sizes.

#import <row_fusion> // The caller's load and store, each with `row_` before its name
#import <monoid> // row_scan/monoid.wgsl
#import primitives/row_scan/search

@group(2) @binding(0) var<storage, read> row_rectangles: array<Rectangle>;

// The rectangle of the thread's last cell, which most often holds the next one too.
var<private> row_number: u32;
var<private> row_start: u32;
var<private> row_rectangle: Rectangle;

fn row_locate(cell: u32) -> Cell {
    if cell - row_start >= row_rectangle.width * row_rectangle.height {
        let mark = row_work.rectangles + cell / ROW_MARK_STEP;
        row_number = row_search(cell, row_work.starts[mark], row_work.starts[mark + 1u]);
        row_start = row_work.starts[row_number];
        row_rectangle = row_rectangles[row_number];
    }
    let width = max(row_rectangle.width, 1u);
    let y = (cell - row_start) / width;
    let x = cell - row_start - y * width;
    return Cell(row_number, x, y, width, row_rectangle.offset + y * row_rectangle.pitch + x);
}

fn load(index: u32) -> Element {
    let cell = row_locate(index);
    return Element(row_load(cell), u32(cell.x == 0u));
}

fn store(index: u32, own: Element, before: Element) {
    var in_row = before.value;
    if own.starts_row != 0u {
        in_row = row_identity();
    }
    row_store(row_locate(index), own.value, in_row);
}
