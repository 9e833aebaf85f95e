// One probe of a caller's texture, as `src/gpu/texture.rs` binds it. A panorama is its only face.

#import common/sphere/cube
#import common/texture/finite

struct ProbeShape {
    // Of a face.
    size: vec2<u32>,
    // Of an atlas's strip. Other faces are layers.
    corner: vec2<u32>,
    in_atlas: u32,
    grey: u32,
}

@group(1) @binding(1) var<uniform> shape: ProbeShape;

fn load_stored(at: vec2<u32>, face: u32) -> vec3<f32> {
    let in_strip = shape.corner + vec2(face * shape.in_atlas * shape.size.x, 0u);
    let rgb = load_finite(at + in_strip, select(face, 0u, shape.in_atlas != 0u));
    return select(rgb, rgb.rrr, shape.grey != 0u);
}

fn luminance_of(rgb: vec3<f32>) -> f32 {
    return dot(rgb, vec3(0.2126, 0.7152, 0.0722));
}

#if IS_PANORAMA
// The cosine and the sine of π·t, by their series within an eighth of a turn.
fn half_turns(t: f32) -> vec2<f32> {
    let quarters = round(2.0 * t);
    let x = (t - 0.5 * quarters) * PI;
    let u = x * x;
    let near = vec2(
        1.0 - u / 2.0 * (1.0 - u / 12.0 * (1.0 - u / 30.0 * (1.0 - u / 56.0))),
        x * (1.0 - u / 6.0 * (1.0 - u / 20.0 * (1.0 - u / 42.0))),
    );
    let turned = select(near, vec2(-near.y, near.x), (i32(quarters) & 1) != 0);
    return select(turned, -turned, (i32(quarters) & 2) != 0);
}

fn patch_of(at: vec2<u32>, face: u32) -> Patch {
    let size = vec2<f32>(shape.size);
    let around = half_turns(texel_centre(at, shape.size.x, shape.size.x).x);
    let down = half_turns((f32(at.y) + 0.5) / size.y);
    let solid_angle = 4.0 * PI / size.x * down.y * half_turns(0.5 / size.y).y;
    return Patch(vec3(around.x * down.y, down.x, around.y * down.y), solid_angle);
}
#else
fn patch_of(at: vec2<u32>, face: u32) -> Patch {
    let centre = texel_centre(at, shape.size.x, shape.size.x);
    return Patch(face_direction(face, centre), texel_solid_angle(centre, shape.size.x));
}
#endif
