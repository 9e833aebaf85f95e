// A cube's faces, in the order +X −X +Y −Y +Z −Z. A point of a face is right and down from its centre.

#import common/sphere/patch

// From this size up, the series for a texel's solid angle is exact to f32.
const SERIES_FROM_SIZE = 64u;

fn on_face(face: u32, point: vec2<f32>) -> vec3<f32> {
    let outward = select(1.0, -1.0, (face & 1u) == 1u);
    if face < 2u {
        return vec3(outward, -point.y, -point.x * outward);
    }
    if face < 4u {
        return vec3(point.x, outward, point.y * outward);
    }
    return vec3(point.x * outward, -point.y, outward);
}

fn face_direction(face: u32, point: vec2<f32>) -> vec3<f32> {
    return on_face(face, point) * inverseSqrt(1.0 + dot(point, point));
}

// Two triangles, which do not cancel as the four arctangents of the closed form do.
fn rectangle_solid_angle(centre: vec2<f32>, half_size: vec2<f32>) -> f32 {
    let low = vec3(centre - half_size, 1.0);
    let high = vec3(centre + half_size, 1.0);
    let volume = 4.0 * half_size.x * half_size.y;
    return triangle_solid_angle(low, vec3(high.x, low.y, 1.0), high, volume)
        + triangle_solid_angle(low, vec3(low.x, high.y, 1.0), high, volume);
}

fn texel_solid_angle(centre: vec2<f32>, size: u32) -> f32 {
    if size < SERIES_FROM_SIZE {
        return rectangle_solid_angle(centre, vec2(1.0 / f32(size)));
    }
    return small_texel_solid_angle(centre, size);
}

// At a distance r the Jacobian is J = r⁻³. Its mean over a small square of area A is J + A/24 ∇²J,
// and ∇²J = r⁻⁵ (9 − 15 r⁻²).
fn small_texel_solid_angle(centre: vec2<f32>, size: u32) -> f32 {
    let half_side = 1.0 / f32(size);
    let inverse_distance = inverseSqrt(1.0 + dot(centre, centre));
    let q = inverse_distance * inverse_distance;
    let area = 4.0 * half_side * half_side;
    return area * q * inverse_distance * (1.0 + area / 24.0 * q * (9.0 - 15.0 * q));
}

// `at.y` counts down a column of the six faces.
fn cube_patch(at: vec2<u32>, size: u32) -> Patch {
    let centre = texel_centre(vec2(at.x, at.y % size), size, size);
    return Patch(face_direction(at.y / size, centre), texel_solid_angle(centre, size));
}

// OpenEXR's cube, whose outer texels are centred on the edges, so that half of each is on the face.
fn edge_cube_patch(at: vec2<u32>, size: u32) -> Patch {
    let on = vec2(at.x, at.y % size);
    let half_step = 1.0 / f32(size - 1u);
    let point = texel_centre(on, size, size - 1u);
    let is_cut = (on == vec2(0u)) | (on == vec2(size - 1u));
    let centre = select(point, sign(point) * (1.0 - half_step / 2.0), is_cut);
    let half_size = select(vec2(half_step), vec2(half_step / 2.0), is_cut);
    return Patch(face_direction(at.y / size, centre), rectangle_solid_angle(centre, half_size));
}
