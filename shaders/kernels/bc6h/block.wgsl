// A block as the format has it. `src/kernels/bc6h/block.rs` is the twin, and explains levels and codes.

#import kernels/pack/bits
#import kernels/pack/judge

const HIGHEST_LEVEL = 65535.0;

// The partition of a block with one line.
const ONE_LINE = 32u;

struct ModeTable {
    reach: vec3<i32>,
    bits: u32,
    code: u32,
    has_differences: u32,
    run_count: u32,
    runs: array<u32, 29>,
}

struct Tables {
    modes: array<ModeTable, 14>,
    partitions: array<u32, 32>,
    moves: array<vec2<i32>, 8>,
    floors: vec4<f32>,
    stretches: vec4<f32>,
}

struct CodedBlock {
    mode: u32,
    split: u32,
    // Each column is an end's codes: the first line's two and then the second's.
    ends: mat4x3<f32>,
    // Four bits for each texel.
    indices: vec2<u32>,
}

@group(0) @binding(5) var<storage, read> tables: Tables;

// Bit i is set where texel i is on the second line. Above those bits is that line's anchor.
fn shape_of(split: u32) -> u32 {
    return select(tables.partitions[split % 32u], 0u, split == ONE_LINE);
}

fn is_on_second(shape: u32, texel: u32) -> bool {
    return ((shape >> texel) & 1u) == 1u;
}

fn index_bits(shape: u32, texel: u32) -> u32 {
    return select(3u, 4u, shape == 0u) - u32(texel == 0u || texel == shape >> 16u);
}

fn last_index(shape: u32) -> f32 {
    return select(7.0, 15.0, shape == 0u);
}

fn index_of(indices: vec2<u32>, texel: u32) -> u32 {
    return (select(indices.x, indices.y, texel >= 8u) >> (texel % 8u * 4u)) & 15u;
}

fn with_index(indices: vec2<u32>, texel: u32, index: u32) -> vec2<u32> {
    let change = (index_of(indices, texel) ^ index) << (texel % 8u * 4u);
    return indices ^ select(vec2(change, 0u), vec2(0u, change), texel >= 8u);
}

fn weight_of(index: u32, shape: u32) -> f32 {
    return round(f32(index) * select(64.0 / 7.0, 64.0 / 15.0, shape == 0u)) * (1.0 / 64.0);
}

fn level_of(rgb: vec3<f32>) -> vec3<f32> {
    return half_codes(rgb) * (64.0 / 31.0) + 1.0;
}

fn level_of_code(codes: vec3<f32>, bits: u32) -> vec3<f32> {
    let middle = floor((codes + 0.5) * f32(1u << (16u - bits)));
    return select(select(middle, vec3(HIGHEST_LEVEL), codes == vec3(f32((1u << bits) - 1u))), vec3(0.0), codes == vec3(0.0));
}

fn end_levels(block: CodedBlock) -> mat4x3<f32> {
    let bits = tables.modes[block.mode].bits;
    return mat4x3(level_of_code(block.ends[0], bits), level_of_code(block.ends[1], bits), level_of_code(block.ends[2], bits), level_of_code(block.ends[3], bits));
}

// A point of the first line or of the second.
fn along(ends: mat4x3<f32>, is_second: bool, weight: f32) -> vec3<f32> {
    let start = select(ends[0], ends[2], is_second);
    return start + (select(ends[1], ends[3], is_second) - start) * weight;
}

// Exactly as a GPU decodes it, as each step is exact in a float.
fn decode(levels: mat4x3<f32>, shape: u32, texel: u32, index: u32) -> vec3<f32> {
    let level = floor(along(levels, is_on_second(shape, texel), weight_of(index, shape)) + 0.5);
    return half_values((vec3<u32>(level) * 31u) >> vec3(6u));
}

fn to_words(block: CodedBlock) -> vec4<u32> {
    let mode = &tables.modes[block.mode];
    var bits = BitString();
    push_bits(&bits, (*mode).code, select(5u, 2u, (*mode).code < 2u));
    let first = block.ends[0] * f32((*mode).has_differences);
    var stored = array(block.ends[0], block.ends[1] - first, block.ends[2] - first, block.ends[3] - first);
    for (var i = 0u; i < (*mode).run_count; i++) {
        let run = (vec4((*mode).runs[i]) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u);
        push_bits(&bits, bitcast<u32>(i32(stored[run.x][run.y])) >> run.z, run.w);
    }
    push_bits(&bits, block.split, select(5u, 0u, block.split == ONE_LINE));
    for (var texel = 0u; texel < 16u; texel++) {
        push_bits(&bits, index_of(block.indices, texel), index_bits(shape_of(block.split), texel));
    }
    return bits.words;
}
