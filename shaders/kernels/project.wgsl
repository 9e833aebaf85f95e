// Projects a tile of texels to nine coefficients and reduces them across the workgroup, so a
// texel's terms exist only in registers. The `terms_*.wgsl` files supply `add_tile`.
//
// More than three bands take one layer of workgroups for every nine coefficients.

// One for each row of the map and layer. A tile writes that of its first row, so the order of the
// sum is the order of the rows, however the tiles arrived.
@group(0) @binding(3) var<storage, read_write> partials: array<Element>;
@group(0) @binding(4) var<storage, read> tables: array<vec4<f32>>;

var<private> sums: array<vec3<f32>, 9>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(invocation: Invocation) {
    let thread = locate(invocation);
    let tile = tiles[invocation.group.x];
    add_tile(thread, tile, 9u * invocation.group.y);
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
