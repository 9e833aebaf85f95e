// A batch of a map's texels, as `src/gpu/upload.rs` lays them out. They are finite.
//
// A tile is up to eight whole rows. A row is its planes one after another: red, green, blue and,
// for RGBE, the exponents.

#const TEXEL_GROUP

const TILE_ROWS = 8u;

struct MapShape {
    width: u32,
    // Of one probe. Those of an array lie one below the other.
    height: u32,
    // 1 for RGBE, 2 for halves and 4 for floats.
    sample_bytes: u32,
    texel_area: f32,
}

struct Tile {
    // In samples.
    offset: u32,
    first_row: u32,
    rows: u32,
}

@group(TEXEL_GROUP) @binding(0) var<uniform> map: MapShape;
@group(TEXEL_GROUP) @binding(1) var<storage, read> tiles: array<Tile>;
@group(TEXEL_GROUP) @binding(2) var<storage, read> samples: array<u32>;

// The sample is in the low bits.
fn load_sample(index: u32) -> u32 {
    let byte = index * map.sample_bytes;
    return samples[byte / 4u] >> (byte % 4u * 8u);
}

fn load_from_tile(tile: Tile, row: u32, x: u32) -> vec3<f32> {
    let is_rgbe = map.sample_bytes == 1u;
    let red = tile.offset + row * select(3u, 4u, is_rgbe) * map.width + x;
    let bits = vec3(load_sample(red), load_sample(red + map.width), load_sample(red + 2u * map.width));
    if is_rgbe {
        // 2^(e − 136). Exponents below 10 would be subnormal, and count as black.
        let exponent = max(load_sample(red + 3u * map.width) & 255u, 9u);
        return vec3<f32>(bits & vec3(255u)) * bitcast<f32>((exponent - 9u) << 23u);
    }
    let halves = vec3(unpack2x16float(bits.r).x, unpack2x16float(bits.g).x, unpack2x16float(bits.b).x);
    return select(bitcast<vec3<f32>>(bits), halves, map.sample_bytes == 2u);
}
