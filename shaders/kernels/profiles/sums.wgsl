// Fused into the row scan: one level of a median cut. Each rectangle of cells is scanned as a single
// row, slice after slice along its axis, so the prefix at a slice's end is the share and the lit
// cells on the near side of that cut.

#import <monoid> // Element
#import primitives/row_scan/types

struct Walk {
    // From one cell of a slice to the next, and from one slice to the next.
    cell_step: u32,
    slice_step: u32,
    slice_length: u32,
    // Where the rectangle's steps start in `profiles`.
    profile: u32,
}

@group(1) @binding(0) var<storage, read> shares: array<u32>;
@group(1) @binding(1) var<storage, read> walks: array<Walk>;
@group(1) @binding(2) var<storage, read_write> profiles: array<Element>;

fn load(cell: Cell) -> Element {
    let walk = walks[cell.rectangle];
    let corner = cell.index - cell.x;
    let place = cell.x / walk.slice_length * walk.slice_step + cell.x % walk.slice_length * walk.cell_step;
    let share = shares[corner + place];
    return Element(share, u32(share != 0u));
}

fn store(cell: Cell, value: Element, before: Element) {
    let walk = walks[cell.rectangle];
    if (cell.x + 1u) % walk.slice_length == 0u {
        profiles[walk.profile + cell.x / walk.slice_length] = before + value;
    }
}
