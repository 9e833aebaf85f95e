@group(0) @binding(2) var<storage, read> samples: array<u32>;

fn split_bytes(word: u32) -> vec4<u32> {
    return (vec4(word) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
}

fn load_quad(tile: Tile, row: u32, quad: u32) -> Quad {
    let at = tile.offset + row * 4u * map.quads + quad;
    // 2^(e − 136). Exponents below 10 would be subnormal, and count as black.
    let exponent = max(split_bytes(samples[at + 3u * map.quads]), vec4(9u));
    let scale = bitcast<vec4<f32>>((exponent - 9u) << vec4(23u));
    return Quad(
        vec4<f32>(split_bytes(samples[at])) * scale,
        vec4<f32>(split_bytes(samples[at + map.quads])) * scale,
        vec4<f32>(split_bytes(samples[at + 2u * map.quads])) * scale,
    );
}
