// How cells lie on the source, and where a slab has each row.

// Widths and heights are those of the fine grid.
struct CellGrid {
    width: u32,
    face_height: u32,
    rows_in_face: u32,
    block: u32,
    split: u32,
    overhang: u32,
    texel_area: f32,
    weight_per_steradian: f32,
    slab: u32,
    target_width: u32,
    // Of the smoothed map, where that takes the source's place: one face, and the first of its rows below.
    smooth_size: vec2<u32>,
    smooth_rows: u32,
    smooth_split: u32,
    smooth_overhang: u32,
    smooth_texel_area: f32,
}

struct FineRow {
    slab: u32,
    // Over a smoothed map, the row of that.
    tile: u32,
    row_in_tile: u32,
    // A disc's round rim reaches into texels that are not part of it.
    first_column: u32,
    last_column: u32,
    weight: f32,
    bend: f32,
}

@group(0) @binding(0) var<uniform> grid: CellGrid;
@group(0) @binding(1) var<storage, read> fine_rows: array<FineRow>;
