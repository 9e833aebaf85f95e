// Fused into the row scan: each row's integer shares and lit cells, up to each cell.
// `src/kernels/distributions/mod.rs` says why.

#import <monoid> // Element
#import primitives/row_scan/types
#const WHOLE_SHARE

@group(1) @binding(0) var<storage, read> values: array<f32>;
@group(1) @binding(1) var<storage, read> sums: array<f32>;
@group(1) @binding(2) var<storage, read_write> so_far: array<vec2<u32>>;

fn load(cell: Cell) -> Element {
    var value = values[cell.index];
    var sum = sums[cell.y];
    if sum == 0.0 {
        value = 1.0;
        sum = f32(cell.width);
    }
    return Element(u32(value / sum * WHOLE_SHARE), u32(value > 0.0));
}

fn store(cell: Cell, value: Element, before: Element) {
    so_far[cell.index] = before + value;
}
