// The inverse of `on_face`.

#import common/sphere/cube

struct CubePlace {
    face: u32,
    point: vec2<f32>,
}

// Right, down and outward.
fn face_axes(face: u32) -> mat3x3<f32> {
    let normal = on_face(face, vec2(0.0));
    return mat3x3(on_face(face, vec2(1.0, 0.0)) - normal, on_face(face, vec2(0.0, 1.0)) - normal, normal);
}

// One of the coordinates is exactly ±1.
fn place_on_cube(on_surface: vec3<f32>) -> CubePlace {
    let axis = select(select(2u, 1u, abs(on_surface.y) == 1.0), 0u, abs(on_surface.x) == 1.0);
    let face = 2u * axis + u32(on_surface[axis] < 0.0);
    return CubePlace(face, (on_surface * face_axes(face)).xy);
}
