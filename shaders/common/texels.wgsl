// A batch of a map's texels, as the upload ring lays them out. They are finite.
//
// A tile is up to eight whole rows, and is one workgroup's share. A row is its planes one after
// another, each padded with black to whole quads of four texels. A format file, joined to this
// one, supplies `load_quad`.

const TILE_ROWS = 8u;

struct Map {
    width: u32,
    height: u32,
    // Quads in a row.
    quads: u32,
    texel_area: f32,
}

struct Tile {
    // In quads of one plane.
    offset: u32,
    first_row: u32,
    rows: u32,
}

struct Quad {
    r: vec4<f32>,
    g: vec4<f32>,
    b: vec4<f32>,
}

@group(0) @binding(0) var<uniform> map: Map;
@group(0) @binding(1) var<storage, read> tiles: array<Tile>;
