// A texel's luminance, weight and place on the sphere. `src/measure/meter.rs` is the twin. The host
// declares `meter`, `IS_DISC` and, for any layout but a panorama, `patches`.

struct Meter {
    luminance: vec3<f32>,
    weight_per_steradian: f32,
    width: u32,
    quads: u32,
    texel_area: f32,
    // For a panorama: cos φ of each quad, sin φ of each quad, then (sin θ, cos θ, solid angle).
    tables: array<vec4<f32>>,
}

fn columns_of(quad: u32) -> vec4<u32> {
    return 4u * quad + vec4(0u, 1u, 2u, 3u);
}

// Spelled out with fma, so that every kernel rounds a texel's key alike.
fn luminances(r: vec4<f32>, g: vec4<f32>, b: vec4<f32>) -> vec4<f32> {
    let sum = fma(r, meter.luminance.rrrr, fma(g, meter.luminance.gggg, b * meter.luminance.b));
    return bitcast<vec4<f32>>(clamp(bitcast<vec4<i32>>(sum), vec4(0), vec4(0x7f7fffff)));
}

fn weight_of(solid_angle: f32) -> u32 {
    return max(u32(solid_angle * meter.weight_per_steradian), 1u);
}

// Whether a texel is neither a row's padding nor in a probe's corner.
fn is_in_map(x: u32, y: u32) -> bool {
    let offset = vec2<u32>(abs(vec2<i32>(2u * vec2(x, y) + 1u) - i32(meter.width)));
    return x < meter.width && (!IS_DISC || dot(offset, offset) <= meter.width * meter.width);
}

fn panorama_patches(quad: u32, y: u32) -> Patches {
    let row = meter.tables[2u * meter.quads + y];
    let x = row.x * meter.tables[quad];
    let z = row.x * meter.tables[meter.quads + quad];
    return Patches(x, vec4(row.y), z, vec4(row.z));
}
