// What a texel covers of the sphere. `src/sphere/geometry.rs` is the twin of this folder, in which
// nothing calls sin, cos or atan, as their precision is up to the driver.

const PI = 3.14159265358979;

struct Patch {
    direction: vec3<f32>,
    solid_angle: f32,
}

// A texel's centre in −1..1, where `steps` texels span that range.
fn texel_centre(at: vec2<u32>, size: u32, steps: u32) -> vec2<f32> {
    return vec2<f32>(vec2<i32>(2u * at + 1u) - i32(size)) * (1.0 / f32(steps));
}

// Van Oosterom and Strackee: tan(Ω/2) = volume / run, where the volume is |a · b × c| and the run is
// |a||b||c| + a·b |c| + b·c |a| + c·a |b|. Halving the angle again leaves a tangent of at most 0.27
// for half of a cube's face, so the series of its arctangent is short.
fn triangle_solid_angle(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>, volume: f32) -> f32 {
    let lengths = vec3(length(a), length(b), length(c));
    let run = lengths.x * lengths.y * lengths.z + dot(lengths, vec3(dot(b, c), dot(c, a), dot(a, b)));
    let t = volume / (run + length(vec2(run, volume)));
    let u = t * t;
    return 4.0 * t * (1.0 - u * (1.0 / 3.0 - u * (0.2 - u * (1.0 / 7.0 - u * (1.0 / 9.0 - u / 11.0)))));
}
