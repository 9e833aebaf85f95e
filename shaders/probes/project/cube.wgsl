// A thread takes a texel of each face. The six share a solid angle and lie in opposite pairs, whose
// sum gives the even bands and whose difference the odd one.

// From this size up, the series for a texel's solid angle is exact to f32.
const SERIES_FROM_SIZE = 64u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_cubes(invocation: Invocation) {
    let thread = locate(invocation);
    let tile = find_tile(thread, vec2(job.width));
    for (var block = tile.first_block; block < tile.end_block; block += job.tiles) {
        add_cube_texels(place_in_block(thread, tile, block), job.first_probe + tile.probe);
    }
    finish_tile(thread, tile);
}

fn load_face(at: vec2<u32>, face: u32, probe: u32) -> vec3<f32> {
    let in_atlas = job.columns != 0u;
    let columns = max(job.columns, 1u);
    let corner = vec2(6u * (probe % columns) + face, probe / columns) * job.width;
    return load_texel(select(at, at + corner, in_atlas), select(6u * probe + face, 0u, in_atlas));
}

// A place past the face's edge gets no weight. A branch in its place is measurably slower.
fn add_cube_texels(place: vec2<u32>, probe: u32) {
    let at = min(place, vec2(job.width - 1u));
    let half_side = 1.0 / f32(job.width);
    let centre = vec2<f32>(vec2<i32>(2u * at + 1u) - i32(job.width)) * half_side;
    let outward = inverseSqrt(1.0 + dot(centre, centre));
    let right = centre.x * outward;
    let down = centre.y * outward;
    var solid_angle = small_square_solid_angle(outward, half_side);
    if job.width < SERIES_FROM_SIZE {
        solid_angle = square_solid_angle(centre, half_side);
    }
    solid_angle = select(0.0, solid_angle, all(at == place));
    let mirrored = job.width - 1u - at;
    let plus_x = load_face(at, 0u, probe);
    let minus_x = load_face(vec2(at.x, mirrored.y), 1u, probe);
    let plus_y = load_face(at, 2u, probe);
    let minus_y = load_face(vec2(mirrored.x, at.y), 3u, probe);
    let plus_z = load_face(at, 4u, probe);
    let minus_z = load_face(vec2(at.x, mirrored.y), 5u, probe);
    add_pair(plus_x, minus_x, vec3(outward, -down, -right), solid_angle);
    add_pair(plus_y, minus_y, vec3(right, outward, down), solid_angle);
    add_pair(plus_z, minus_z, vec3(right, -down, outward), solid_angle);
}

// The radiance from direction d, and from −d.
fn add_pair(ahead: vec3<f32>, behind: vec3<f32>, d: vec3<f32>, solid_angle: f32) {
    let even = ahead + behind;
    let odd = ahead - behind;
    let w = d * solid_angle;
    sums[0] += even * solid_angle;
    sums[1] += odd * w.y;
    sums[2] += odd * w.z;
    sums[3] += odd * w.x;
    sums[4] += even * (w.x * d.y);
    sums[5] += even * (w.y * d.z);
    sums[6] += even * (3.0 * w.z * d.z - solid_angle);
    sums[7] += even * (w.x * d.z);
    sums[8] += even * (w.x * d.x - w.y * d.y);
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
