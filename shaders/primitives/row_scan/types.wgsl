// What the steps of a row scan share.

struct Rectangle {
    offset: u32,
    pitch: u32,
    width: u32,
    height: u32,
}

struct Cell {
    rectangle: u32,
    x: u32,
    y: u32,
    width: u32,
    // offset + y * pitch + x
    index: u32,
}

const ROW_MARK_STEP = 256u;

// The cells of all rectangles, numbered row by row.
struct RowWork {
    cells: u32,
    rectangles: u32,
    // The number of each rectangle's first cell, and after those the marks.
    starts: array<u32>,
}
