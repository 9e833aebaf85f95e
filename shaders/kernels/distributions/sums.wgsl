// Fused into the row scan: the sum of each row.

#import <monoid> // Element
#import primitives/row_scan/types

@group(1) @binding(0) var<storage, read> values: array<f32>;
@group(1) @binding(1) var<storage, read_write> sums: array<f32>;

fn load(cell: Cell) -> Element {
    return values[cell.index];
}

fn store(cell: Cell, value: Element, before: Element) {
    if cell.x + 1u == cell.width {
        sums[cell.y] = before + value;
    }
}
