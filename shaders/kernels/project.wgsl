// Projects a tile of texels to nine coefficients and reduces them across the workgroup, so a
// texel's terms exist only in registers. A `terms_*.wgsl` file supplies `add_terms`.
//
// More than three bands take one layer of workgroups for every nine coefficients.

// One for each row of the map and layer. A tile writes that of its first row, so the order of the
// sum is the order of the rows, however the tiles arrived.
@group(0) @binding(3) var<storage, read_write> partials: array<Element>;
@group(0) @binding(4) var<storage, read> tables: array<vec4<f32>>;

// Rows whose loads are in flight together.
const ROWS_AT_ONCE = 4u;

var<private> sums: array<vec3<f32>, 9>;

fn weigh(texels: Quad, weights: vec4<f32>) -> vec3<f32> {
    return vec3(dot(texels.r, weights), dot(texels.g, weights), dot(texels.b, weights));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    let tile = tiles[invocation.group.x];
    let first = 9u * invocation.group.y;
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
    var flat: Element;
    for (var i = 0u; i < 9u; i++) {
        flat[3u * i] = sums[i].r;
        flat[3u * i + 1u] = sums[i].g;
        flat[3u * i + 2u] = sums[i].b;
    }
    let total = workgroup_reduce(thread, flat);
    if thread.index == 0u {
        // Layers start where a binding can.
        let layer_stride = (map.height + 63u) / 64u * 64u;
        partials[invocation.group.y * layer_stride + tile.first_row] = total;
    }
}
