// The kinds of block that the encoder writes. `src/kernels/astc/block.rs` is the twin, and
// `src/read/astc/hdr_modes.rs` explains levels, modes and fields.

#import kernels/pack/bits
#import kernels/pack/judge

const FREE = 0u;
const SPLIT = 2u;
const DUAL = 3u;

// What a mode's fields mean.
const DIFFERENCES = 0u;
const BOTH_ENDS = 2u;

struct LineMode {
    least: mat2x3<f32>,
    most: mat2x3<f32>,
    steps: vec3<f32>,
    meaning: u32,
    selectors: vec2<u32>,
    bits: array<u32, 50>,
}

struct SchemeTable {
    first_mode: u32,
    end_mode: u32,
    header: u32,
    format: u32,
    plain_bits: u32,
    count: u32,
    places: array<u32, 24>,
    nearest: array<u32, 129>,
}

struct Tables {
    modes: array<LineMode, 15>,
    moves: array<mat2x3<f32>, 9>,
    starts: array<vec4<f32>, 8>,
    floors: vec4<f32>,
    schemes: array<SchemeTable, 4>,
    trit_bytes: array<u32, 243>,
    split_count: u32,
    splits: array<u32, 512>,
}

struct HdrLine {
    mode: u32,
    strongest: u32,
    fields: mat2x3<f32>,
}

struct AstcBlock {
    scheme: u32,
    // Bit i is set where texel i is on the second line. Above those bits is the seed.
    split: u32,
    // The channel that has weights of its own, if the scheme has such.
    apart: u32,
    lines: array<HdrLine, 2>,
    // A byte for each texel.
    indices: vec4<u32>,
}

@group(0) @binding(5) var<storage, read> tables: Tables;

fn line_count(scheme: u32) -> u32 {
    return 1u + u32(scheme == SPLIT);
}

fn line_of(split: u32, texel: u32) -> u32 {
    return (split >> texel) & 1u;
}

fn index_of(indices: vec4<u32>, texel: u32) -> u32 {
    return (indices[texel / 4u] >> (texel % 4u * 8u)) & 255u;
}

fn with_index(indices: vec4<u32>, texel: u32, index: u32) -> vec4<u32> {
    let change = (index_of(indices, texel) ^ index) << (texel % 4u * 8u);
    return indices ^ select(vec4(0u), vec4(change), vec4(texel / 4u) == vec4(0u, 1u, 2u, 3u));
}

fn weights_of(block: AstcBlock, index: u32) -> vec3<f32> {
    let shifts = select(vec3(0u), vec3(8u), vec3(block.apart) == vec3(0u, 1u, 2u));
    return vec3<f32>((vec3(tables.schemes[block.scheme].places[index]) >> shifts) & vec3(255u)) * (1.0 / 64.0);
}

// Of the weights in the order in which they are stored.
fn code_at(block: AstcBlock, number: u32) -> u32 {
    let is_dual = block.scheme == DUAL;
    let code = tables.schemes[block.scheme].places[index_of(block.indices, number >> u32(is_dual))] >> 16u;
    return select(code, select(code % 3u, code / 3u, number % 2u == 1u), is_dual);
}

fn level_of(rgb: vec3<f32>) -> vec3<f32> {
    let code = half_codes(rgb);
    let exponent = floor(code * (1.0 / 1024.0));
    let bent = (code - exponent * 1024.0) * 8.0 + 3.5;
    return exponent * 128.0 + min(min(bent * (1.0 / 3.0), (bent + 512.0) * 0.25), (bent + 2048.0) * 0.2) * (1.0 / 16.0);
}

// Red changes places with that channel.
fn swapped(rgb: vec3<f32>, channel: u32) -> vec3<f32> {
    return select(select(rgb, rgb.grb, channel == 1u), rgb.bgr, channel == 2u);
}

// The levels of the dark end and of the bright one.
fn ends_of(own: HdrLine) -> mat2x3<f32> {
    let mode = &tables.modes[own.mode];
    let first = own.fields[0] * (*mode).steps;
    let second = own.fields[1] * (*mode).steps;
    let bright = select(first, first.x - vec3(0.0, first.yz), (*mode).meaning == DIFFERENCES);
    let dark = select(bright - second.x - vec3(0.0, second.yz), second, (*mode).meaning == BOTH_ENDS);
    return mat2x3(swapped(clamp(dark, vec3(0.0), vec3(4095.0)), own.strongest), swapped(clamp(bright, vec3(0.0), vec3(4095.0)), own.strongest));
}

// Each column is an end: the first line's two and then the second's.
fn end_levels(block: AstcBlock) -> mat4x3<f32> {
    let first = ends_of(block.lines[0]);
    let second = ends_of(block.lines[1]);
    return mat4x3(first[0], first[1], second[0], second[1]);
}

fn along(ends: mat4x3<f32>, number: u32, weight: vec3<f32>) -> vec3<f32> {
    let dark = select(ends[0], ends[2], number == 1u);
    return dark + (select(ends[1], ends[3], number == 1u) - dark) * weight;
}

// Exactly as a GPU decodes it, as each step is exact in a float.
fn decode(ends: mat4x3<f32>, block: AstcBlock, texel: u32, index: u32) -> vec3<f32> {
    let level = vec3<i32>(along(ends, line_of(block.split, texel), weights_of(block, index)) * 16.0 + 0.5);
    let part = level & vec3(2047);
    let bent = max(max(3 * part, 4 * part - 512), 5 * part - 2048);
    return half_values(vec3<u32>(min((level - part) / 2 + bent / 8, vec3(0x7bff))));
}

fn to_words(block: AstcBlock) -> vec4<u32> {
    let scheme = &tables.schemes[block.scheme];
    var bits = BitString();
    push_bits(&bits, (*scheme).header, 13u);
    push_bits(&bits, block.split >> 16u, select(0u, 12u, block.scheme == SPLIT));
    push_bits(&bits, (*scheme).format, 4u);
    var lines = block.lines;
    for (var number = 0u; number < line_count(block.scheme); number++) {
        let own = lines[number];
        let mode = &tables.modes[own.mode];
        var codes = array(vec3<i32>(own.fields[0]), vec3<i32>(own.fields[1]), vec3(i32(dot((*mode).selectors, vec2(1u, own.strongest)))));
        for (var i = 0u; i < select(32u, 48u, (*scheme).format == 11u); i++) {
            let field = (*mode).bits[i] & 255u;
            push_bits(&bits, bitcast<u32>(codes[field / 3u][field % 3u]) >> ((*mode).bits[i] >> 8u), 1u);
        }
    }

    // Groups of five weights share a byte for their digits in base 3. The weights run from the highest bit down.
    var weights = BitString();
    var digits = 0u;
    let total = select(16u, 32u, block.scheme == DUAL);
    for (var at = 0u; at < total; at++) {
        if at % 5u == 0u {
            digits = 0u;
            for (var other = min(at + 5u, total); other > at; other--) {
                digits = 3u * digits + (code_at(block, other - 1u) >> (*scheme).plain_bits);
            }
            digits = tables.trit_bytes[digits];
        }
        let count = select(2u - u32(at % 5u == 2u || at % 5u == 4u), 0u, block.scheme == SPLIT);
        push_bits(&weights, code_at(block, at), (*scheme).plain_bits);
        push_bits(&weights, digits, count);
        digits >>= count;
    }
    // The channel that is apart lies just below the weights.
    return bits.words | reverseBits(weights.words).wzyx | vec4(0u, 0u, block.apart << 10u, 0u);
}
