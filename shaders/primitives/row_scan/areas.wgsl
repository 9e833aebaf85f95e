// The first step of a row scan: a prefix sum of the rectangles' areas.

#import primitives/level
#import primitives/row_scan/types

@group(1) @binding(0) var<storage, read> rectangles: array<Rectangle>;
@group(1) @binding(1) var<storage, read_write> work: RowWork;

fn load(index: u32) -> u32 {
    return rectangles[index].width * rectangles[index].height;
}

fn store(index: u32, area: u32, start: u32) {
    work.starts[index] = start;
}

fn finish(cells: u32) {
    work.cells = cells;
    work.rectangles = level_extent.count;
}
