// Fused into the row scan: sums a batch's tiles, which each lie in one row of the map's cells, into
// those cells. A row of the scan is one such cell of one tile, and its items are the columns there.

#import <monoid> // Element: ∫ RGB dω, then ∫ luminance × direction dω
#import common/meter
#import common/texels
#import primitives/row_scan/types

struct CellColumns {
    // The cells across the map.
    real: u32,
    // The scan's rows for each tile. Those past the real ones are empty.
    padded: u32,
}

@group(1) @binding(4) var<uniform> columns: CellColumns;
@group(1) @binding(5) var<storage, read_write> sums: array<Element>;

fn load(cell: Cell) -> Element {
    let tile = tiles[cell.y / columns.padded];
    let x = cell.y % columns.padded * cell.width + cell.x;
    var rgb = vec3(0.0);
    var moment = vec3(0.0);
    for (var row = 0u; row < select(0u, tile.rows, x < map.width); row++) {
        let texel = load_from_tile(tile, row, x);
        let covered = patch_at(vec2(x, tile.first_row + row));
        rgb += texel * covered.solid_angle;
        moment += luminance_of(texel) * covered.solid_angle * covered.direction;
    }
    var terms: Element;
    #unroll
    for (var i = 0u; i < 3u; i++) {
        terms[i] = rgb[i];
        terms[i + 3u] = moment[i];
    }
    return terms;
}

fn store(cell: Cell, value: Element, before: Element) {
    let column = cell.y % columns.padded;
    if cell.x + 1u == cell.width && column < columns.real {
        sums[cell.y / columns.padded * columns.real + column] = combine(before, value);
    }
}
