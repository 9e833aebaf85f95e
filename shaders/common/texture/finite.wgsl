// A view of one mip level, bound as a float texture that is not filterable.
@group(1) @binding(0) var texels: texture_2d_array<f32>;

// NaN and −∞ count as 0, and +∞ as 65504. The bits are tested, because compilers assume that floats
// are finite.
fn load_finite(at: vec2<u32>, layer: u32) -> vec3<f32> {
    const INFINITY = vec3(0x7f800000u);
    let bits = bitcast<vec3<u32>>(textureLoad(texels, at, layer, 0).rgb);
    let stand_in = select(vec3(0.0), vec3(65504.0), bits == INFINITY);
    return select(stand_in, bitcast<vec3<f32>>(bits), (bits & INFINITY) != INFINITY);
}
