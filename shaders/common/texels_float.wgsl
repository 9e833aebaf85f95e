@group(0) @binding(2) var<storage, read> samples: array<vec4<f32>>;

fn load_quad(tile: Tile, row: u32, quad: u32) -> Quad {
    let at = tile.offset + row * 3u * map.quads + quad;
    return Quad(samples[at], samples[at + map.quads], samples[at + 2u * map.quads]);
}
