// The 128 bits of a compressed block, filled from the lowest up.

struct BitString {
    words: vec4<u32>,
    length: u32,
}

fn push_bits(bits: ptr<function, BitString>, value: u32, count: u32) {
    let own = value & ((1u << count) - 1u);
    let word = vec4((*bits).length / 32u);
    let shift = (*bits).length % 32u;
    (*bits).words |= select(vec4(0u), vec4(own << shift), word == vec4(0u, 1u, 2u, 3u));
    (*bits).words |= select(vec4(0u), vec4((own >> 1u) >> (31u - shift)), word + 1u == vec4(0u, 1u, 2u, 3u));
    (*bits).length += count;
}
