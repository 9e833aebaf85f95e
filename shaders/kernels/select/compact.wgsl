// Fused into the compaction: appends the key and position of a batch's texels that are in one of
// some ranges of keys. Indices run over whole tiles, so those past a tile's rows are never kept.

#import common/meter
#import common/texels
#const MOST_KEY_RANGES

// The first and the last key of each range are in x and y.
@group(1) @binding(4) var<uniform> key_ranges: array<vec4<u32>, MOST_KEY_RANGES>;
@group(1) @binding(5) var<uniform> selected_before: u32;
// Inverted, so that an ascending sort puts the brightest first.
@group(1) @binding(6) var<storage, read_write> inverted_keys: array<u32>;
@group(1) @binding(7) var<storage, read_write> positions: array<u32>;

// No luminance has its sign bit set.
const NO_KEY = 0xffffffffu;

fn key_and_position(index: u32) -> vec2<u32> {
    let x = index % map.width;
    let row = index / map.width % TILE_ROWS;
    let own = tiles[index / map.width / TILE_ROWS];
    let y = own.first_row + row;
    if row >= own.rows || !is_in_map(vec2(x, y)) {
        return vec2(NO_KEY);
    }
    return vec2(bitcast<u32>(luminance_of(load_from_tile(own, row, x))), y * map.width + x);
}

fn keep(index: u32) -> bool {
    let key = key_and_position(index).x;
    var wanted = false;
    for (var i = 0u; i < MOST_KEY_RANGES; i++) {
        wanted |= key >= key_ranges[i].x && key <= key_ranges[i].y;
    }
    return wanted;
}

fn emit(index: u32, position: u32) {
    let slot = selected_before + position;
    if slot < arrayLength(&inverted_keys) {
        let texel = key_and_position(index);
        inverted_keys[slot] = ~texel.x;
        positions[slot] = texel.y;
    }
}
