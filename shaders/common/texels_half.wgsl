@group(0) @binding(2) var<storage, read> samples: array<vec2<u32>>;

fn split_halves(words: vec2<u32>) -> vec4<f32> {
    return vec4(unpack2x16float(words.x), unpack2x16float(words.y));
}

fn load_quad(tile: Tile, row: u32, quad: u32) -> Quad {
    let at = tile.offset + row * 3u * map.quads + quad;
    return Quad(
        split_halves(samples[at]),
        split_halves(samples[at + map.quads]),
        split_halves(samples[at + 2u * map.quads]),
    );
}
