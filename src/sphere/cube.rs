//! Cube faces as a GPU's sampler sees them, in the order +X −X +Y −Y +Z −Z.

use glam::DVec3;

/// A point (s, t) of a face, with s right and t down in −1..1, lies along `normal + s·right + t·down`.
pub(crate) struct Face {
    pub normal: DVec3,
    pub right: DVec3,
    pub down: DVec3,
}

pub(crate) const FACE_NAMES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

/// The same in the names of files.
pub(crate) const FACE_FILE_NAMES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];

pub(crate) const FACES: [Face; 6] = [
    Face { normal: DVec3::X, right: DVec3::NEG_Z, down: DVec3::NEG_Y },
    Face { normal: DVec3::NEG_X, right: DVec3::Z, down: DVec3::NEG_Y },
    Face { normal: DVec3::Y, right: DVec3::X, down: DVec3::Z },
    Face { normal: DVec3::NEG_Y, right: DVec3::X, down: DVec3::NEG_Z },
    Face { normal: DVec3::Z, right: DVec3::X, down: DVec3::NEG_Y },
    Face { normal: DVec3::NEG_Z, right: DVec3::NEG_X, down: DVec3::NEG_Y },
];

pub(crate) fn direction(face: usize, s: f64, t: f64) -> DVec3 {
    let Face { normal, right, down } = FACES[face];
    (normal + right * s + down * t).normalize()
}

/// The face and the point (s, t) that a direction passes through.
pub(crate) fn locate(d: DVec3) -> (usize, f64, f64) {
    let axis = d.abs().max_position();
    let face = 2 * axis + usize::from(d[axis] < 0.0);
    let depth = d[axis].abs();
    (face, d.dot(FACES[face].right) / depth, d.dot(FACES[face].down) / depth)
}

/// The exact solid angle of the square with centre (s, t) and the given half side, as far as it lies
/// on the face.
pub(crate) fn solid_angle(s: f64, t: f64, half_side: f64) -> f64 {
    let to_corner = |s: f64, t: f64| libm::atan(s * t / (1.0 + s * s + t * t).sqrt());
    let sides = [s - half_side, s + half_side, t - half_side, t + half_side];
    let [left, right, top, bottom] = sides.map(|side| side.clamp(-1.0, 1.0));
    to_corner(right, bottom) - to_corner(left, bottom) - to_corner(right, top)
        + to_corner(left, top)
}

/// A texel's solid angle over that of one at its face's centre, to first order.
pub(crate) fn relative_area(x: u32, y: u32, size: u32) -> f32 {
    let [s, t] = [x, y].map(|i| (2 * i + 1) as f32 / size as f32 - 1.0);
    let distance_squared = 1.0 + s * s + t * t;
    1.0 / (distance_squared * distance_squared.sqrt())
}
