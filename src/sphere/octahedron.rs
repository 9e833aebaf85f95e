//! The octahedron |x| + |y| + |z| = 1, unfolded into a square with +Y at its centre.

use glam::DVec3;

/// With u right and v down, from −1 to 1.
pub(super) fn point(u: f64, v: f64) -> DVec3 {
    let y = 1.0 - u.abs() - v.abs();
    let (x, z) = if y < 0.0 { fold(u, v) } else { (u, v) };
    DVec3::new(x, y, z)
}

/// Mirrors a point over the equator, which is its own inverse.
pub(super) fn fold(u: f64, v: f64) -> (f64, f64) {
    ((1.0 - v.abs()).copysign(u), (1.0 - u.abs()).copysign(v))
}

/// The exact solid angle of the texel with centre (u, v), in a map of this size.
pub(super) fn solid_angle(u: f64, v: f64, size: u32) -> f64 {
    let side = 2.0 / f64::from(size);
    if size.is_multiple_of(2) {
        return cell(u, v, side);
    }
    let quarters = [(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)];
    quarters.iter().map(|(right, down)| cell(u + right * side, v + down * side, side / 2.0)).sum()
}

/// In an even grid, a cell's diagonal along the equator parts it into two flat triangles.
///
/// A triangle with corners a, b and c has tan(Ω/2) = a·(b × c) / (|a||b||c| + (a·b)|c| + (b·c)|a| +
/// (c·a)|b|) (Van Oosterom and Strackee, 1983), and here the triple product is always side².
fn cell(u: f64, v: f64, side: f64) -> f64 {
    let corner = |right: f64, down: f64| point(u.abs() + right * side, v.abs() + down * side);
    let (b, c) = (corner(0.5, -0.5), corner(-0.5, 0.5));
    let triangle = |a: DVec3| {
        let [la, lb, lc] = [a, b, c].map(DVec3::length);
        2.0 * libm::atan2(side * side, la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
    };
    triangle(corner(-0.5, -0.5)) + triangle(corner(0.5, 0.5))
}
