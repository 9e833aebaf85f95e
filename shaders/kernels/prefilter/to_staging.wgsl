// Cubes in a texture's own format, in rows that can be copied to it. The first is the mirror's.

#import kernels/pack/formats
#const MOST_CUBES

struct StagedCubes {
    gain: f32,
    largest: f32,
    // The first word of each, and the words from one row to the next.
    cubes: array<vec4<u32>, MOST_CUBES>,
}

@group(1) @binding(0) var<uniform> staged: StagedCubes;
@group(1) @binding(1) var<storage, read_write> words: array<u32>;

// `at.y` counts down all six faces.
fn store_texel(cube: u32, at: vec2<u32>, radiance: vec3<f32>) {
    let rgb = select(vec3(0.0), min(radiance * staged.gain, vec3(staged.largest)), radiance > vec3(0.0));
    let row = staged.cubes[cube].x + at.y * staged.cubes[cube].y;
#if PACKING == Rgba16F
    let halves = to_halves(rgb);
    words[row + 2u * at.x] = halves.r | (halves.g << 16u);
    words[row + 2u * at.x + 1u] = halves.b | 0x3c000000u;
#elif PACKING == Rgb9E5
    words[row + at.x] = to_rgb9e5(rgb);
#elif PACKING == R11G11B10
    words[row + at.x] = to_r11g11b10(rgb).word;
#else
    let bits = bitcast<vec4<u32>>(vec4(rgb, 1.0));
    #unroll
    for (var channel = 0u; channel < 4u; channel++) {
        words[row + 4u * at.x + channel] = bits[channel];
    }
#endif
}

fn store_result(lobe: u32, at: vec2<u32>, thread: u32, rgb: vec3<f32>) {
    store_texel(lobe + 1u, at, rgb);
}
