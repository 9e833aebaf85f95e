// A thread takes the same texel of all six faces, since they share a solid angle and, but for
// order and signs, a direction.

// From this size up, the series for a texel's solid angle is exact to f32.
const SERIES_FROM_SIZE = 64u;

fn add_cube_texels(at: vec2<u32>, probe: u32) {
    var place = at;
    var layer = 6u * probe;
    var step = vec3(0u, 0u, 1u);
    if job.kind == ATLAS {
        place += vec2(6u * (probe % job.columns), probe / job.columns) * job.width;
        layer = 0u;
        step = vec3(job.width, 0u, 0u);
    }
    let plus_x = load_texel(place, layer);
    let minus_x = load_texel(place + step.xy, layer + step.z);
    let plus_y = load_texel(place + 2u * step.xy, layer + 2u * step.z);
    let minus_y = load_texel(place + 3u * step.xy, layer + 3u * step.z);
    let plus_z = load_texel(place + 4u * step.xy, layer + 4u * step.z);
    let minus_z = load_texel(place + 5u * step.xy, layer + 5u * step.z);

    let half_side = 1.0 / f32(job.width);
    let centre = vec2<f32>(vec2<i32>(2u * at + 1u) - i32(job.width)) * half_side;
    let outward = inverseSqrt(1.0 + dot(centre, centre));
    let right = centre.x * outward;
    let down = centre.y * outward;
    var solid_angle = small_square_solid_angle(outward, half_side);
    if job.width < SERIES_FROM_SIZE {
        solid_angle = square_solid_angle(centre, half_side);
    }
    add_texel(plus_x, vec3(outward, -down, -right), solid_angle);
    add_texel(minus_x, vec3(-outward, -down, right), solid_angle);
    add_texel(plus_y, vec3(right, outward, down), solid_angle);
    add_texel(minus_y, vec3(right, -outward, -down), solid_angle);
    add_texel(plus_z, vec3(right, -down, outward), solid_angle);
    add_texel(minus_z, vec3(-right, -down, -outward), solid_angle);
}

fn add_texel(radiance: vec3<f32>, d: vec3<f32>, solid_angle: f32) {
    let light = radiance * solid_angle;
    sums[0] += light;
    sums[1] += light * d.y;
    sums[2] += light * d.z;
    sums[3] += light * d.x;
    sums[4] += light * (d.x * d.y);
    sums[5] += light * (d.y * d.z);
    sums[6] += light * (3.0 * d.z * d.z - 1.0);
    sums[7] += light * (d.x * d.z);
    sums[8] += light * (d.x * d.x - d.y * d.y);
}

// The Jacobian r⁻³ and its second-order term.
fn small_square_solid_angle(inverse_distance: f32, half_side: f32) -> f32 {
    let q = inverse_distance * inverse_distance;
    let area = 4.0 * half_side * half_side;
    return area * q * inverse_distance * (1.0 + area / 24.0 * q * (9.0 - 15.0 * q));
}

// Two triangles, which do not cancel as the four arctangents of the closed form do.
fn square_solid_angle(centre: vec2<f32>, half_side: f32) -> f32 {
    let low = vec3(centre - half_side, 1.0);
    let high = vec3(centre + half_side, 1.0);
    let volume = 4.0 * half_side * half_side;
    return triangle_solid_angle(low, vec3(high.x, low.y, 1.0), high, volume)
        + triangle_solid_angle(low, vec3(low.x, high.y, 1.0), high, volume);
}

// Van Oosterom and Strackee: tan(Ω/2) = volume / (|a||b||c| + a·b |c| + b·c |a| + c·a |b|).
fn triangle_solid_angle(a: vec3<f32>, b: vec3<f32>, c: vec3<f32>, volume: f32) -> f32 {
    let lengths = vec3(length(a), length(b), length(c));
    let run = lengths.x * lengths.y * lengths.z + dot(lengths, vec3(dot(b, c), dot(c, a), dot(a, b)));
    // The precision of atan is up to the driver. tan(Ω/4) is at most 0.27, so its series is short.
    let t = volume / (run + length(vec2(run, volume)));
    let u = t * t;
    return 4.0 * t * (1.0 - u * (1.0 / 3.0 - u * (0.2 - u * (1.0 / 7.0 - u * (1.0 / 9.0 - u / 11.0)))));
}
