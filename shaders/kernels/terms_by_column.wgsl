// Adds up a tile with a thread for each column of quads, from another file's `add_terms`.

// Rows whose loads are in flight together.
const ROWS_AT_ONCE = 4u;

fn weigh(texels: Quad, weights: vec4<f32>) -> vec3<f32> {
    return vec3(dot(texels.r, weights), dot(texels.g, weights), dot(texels.b, weights));
}

fn add_tile(thread: Thread, tile: Tile, first: u32) {
    for (var quad = thread.index; quad < map.quads; quad += WORKGROUP_SIZE) {
        var row = 0u;
        for (; row + ROWS_AT_ONCE <= tile.rows; row += ROWS_AT_ONCE) {
            let a = load_quad(tile, row, quad);
            let b = load_quad(tile, row + 1u, quad);
            let c = load_quad(tile, row + 2u, quad);
            let d = load_quad(tile, row + 3u, quad);
            let y = tile.first_row + row;
            add_terms(a, quad, y, first);
            add_terms(b, quad, y + 1u, first);
            add_terms(c, quad, y + 2u, first);
            add_terms(d, quad, y + 3u, first);
        }
        for (; row < tile.rows; row++) {
            add_terms(load_quad(tile, row, quad), quad, tile.first_row + row, first);
        }
    }
}
