// A texel's luminance, weight and place on the sphere. `src/texels/meter.rs` is the twin.

#if PROJECTION == Panorama
#import common/sphere/patch
#else
#import common/sphere/mapping
#endif
#const TEXEL_GROUP
#const IS_DISC

struct Meter {
    luminance: vec3<f32>,
    weight_per_steradian: f32,
    width: u32,
    texel_area: f32,
    // For a panorama: (cos φ, sin φ) of each column, then (sin θ, cos θ) and (solid angle, 0) of each row.
    tables: array<vec2<f32>>,
}

@group(TEXEL_GROUP) @binding(3) var<storage, read> meter: Meter;

// Spelled out with fma, so that every kernel rounds a texel's key alike.
fn luminance_of(rgb: vec3<f32>) -> f32 {
    let sum = fma(rgb.r, meter.luminance.r, fma(rgb.g, meter.luminance.g, rgb.b * meter.luminance.b));
    return bitcast<f32>(clamp(bitcast<i32>(sum), 0, 0x7f7fffff));
}

fn weight_of(solid_angle: f32) -> u32 {
    return max(u32(solid_angle * meter.weight_per_steradian), 1u);
}

// False in a round probe's corners.
fn is_in_map(at: vec2<u32>) -> bool {
    let offset = vec2<u32>(abs(vec2<i32>(2u * at + 1u) - i32(meter.width)));
    return !IS_DISC || dot(offset, offset) <= meter.width * meter.width;
}

fn patch_at(at: vec2<u32>) -> Patch {
#if PROJECTION == Panorama
    let row = meter.width + 2u * at.y;
    let around = meter.tables[at.x] * meter.tables[row].x;
    return Patch(vec3(around.x, meter.tables[row].y, around.y), meter.tables[row + 1u].x);
#else
    return mapped_patch(at, meter.width, meter.texel_area);
#endif
}
