//! One asymmetric environment with known coefficients, and every layout's directions, written from
//! the conventions and sharing no code with shbake.

use std::f64::consts::{PI, TAU};

use shbake::glam::{DVec3, Vec3};
use shbake::{Layout, Sh};

/// Radiance as factors of [`polynomials`]. It stays within 0.1 to 1, so that every format holds it.
const SCENE: [[f64; 3]; 9] = [
    [0.55, 0.50, 0.45],
    [0.10, -0.04, 0.13],
    [-0.07, 0.12, 0.03],
    [0.14, 0.08, -0.10],
    [0.09, -0.11, 0.05],
    [-0.12, 0.06, 0.10],
    [0.03, -0.04, 0.02],
    [0.07, 0.13, -0.08],
    [-0.05, 0.03, 0.06],
];

pub fn polynomials(DVec3 { x, y, z }: DVec3) -> [f64; 9] {
    [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y]
}

pub fn normalisation(index: usize) -> f64 {
    ([0.25, 0.75, 0.75, 0.75, 3.75, 3.75, 0.3125, 3.75, 0.9375][index] / PI).sqrt()
}

pub fn radiance(direction: DVec3) -> DVec3 {
    SCENE.iter().zip(polynomials(direction)).map(|(&factor, p)| DVec3::from(factor) * p).sum()
}

pub fn coefficients() -> Vec<DVec3> {
    (0..9).map(|i| DVec3::from(SCENE[i]) / normalisation(i)).collect()
}

pub fn rows(sh: &Sh) -> Vec<DVec3> {
    sh.coefficients().iter().map(|&c| Vec3::from(c).as_dvec3()).collect()
}

/// `tolerance` is a share of the first coefficient's largest channel.
#[track_caller]
pub fn assert_close(actual: &[DVec3], expected: &[DVec3], tolerance: f64, case: &str) {
    assert_eq!(actual.len(), expected.len());
    let limit = DVec3::splat(tolerance * expected[0].max_element());
    let is_close = actual.iter().zip(expected).all(|(a, e)| (a - e).abs().cmple(limit).all());
    assert!(is_close, "{case}: not within {tolerance:e}\n{actual:?}\n{expected:?}");
}

pub fn on_face(face: u32, s: f64, t: f64) -> DVec3 {
    let faces =
        [[1.0, -t, -s], [-1.0, -t, s], [s, 1.0, t], [s, -1.0, -t], [s, -t, 1.0], [-s, -t, -1.0]];
    DVec3::from(faces[face as usize]).normalize()
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub layout: Layout,
    pub width: u32,
    pub height: u32,
}

impl Grid {
    pub const fn new(layout: Layout, width: u32, height: u32) -> Self {
        Self { layout, width, height }
    }

    pub fn texels(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| (x, y)))
    }

    pub fn centre(self, x: u32, y: u32) -> Option<DVec3> {
        self.direction(x, y, [0.5; 2])
    }

    /// The direction through a point within a texel, if that is part of the map.
    pub fn direction(self, x: u32, y: u32, [dx, dy]: [f64; 2]) -> Option<DVec3> {
        let Self { layout, width, height } = self;
        let share = |at: u32, within: f64, of: u32| (f64::from(at % of) + within) / f64::from(of);
        let (u, v) = (2.0 * share(x, dx, width) - 1.0, 2.0 * share(y, dy, height) - 1.0);
        let size = width.min(height) / if layout == Layout::Cross { 3 } else { 1 };
        let (s, t) = (2.0 * share(x, dx, size) - 1.0, 2.0 * share(y, dy, size) - 1.0);
        let (column, row) = (x / size, y / size);
        let r = u.hypot(v);
        let on_disc = |theta: f64, z: f64| {
            DVec3::new(u, -v, 0.0).normalize_or_zero() * theta.sin() + DVec3::Z * z
        };
        Some(match layout {
            Layout::Panorama => {
                let (theta, phi) = (PI * share(y, dy, height), PI * u);
                DVec3::new(theta.sin() * phi.cos(), theta.cos(), theta.sin() * phi.sin())
            }
            Layout::Strip => on_face(column + row, s, t),
            Layout::Cross => match (column, row) {
                (_, 1) => on_face([1, 4, 0, 5][column as usize], s, t),
                (1, 0 | 2) => on_face(2 + row / 2, s, t),
                (1, 3) => on_face(5, -s, -t),
                _ => return None,
            },
            Layout::ExrCube => {
                // The outer texels are centred on the edges, and reach no further.
                let along = |at: u32, within: f64| {
                    let side = |i: f64| (2.0 * i / f64::from(size - 1) - 1.0).clamp(-1.0, 1.0);
                    let at = f64::from(at % size);
                    side(at - 0.5) + (side(at + 0.5) - side(at - 0.5)) * within
                };
                let (s, t) = (along(x, dx), along(y, dy));
                let d = on_face([0, 1, 2, 3, 5, 4][row as usize], s, t);
                DVec3::new(-d.z, d.y, -d.x)
            }
            Layout::Octahedral => {
                let y = 1.0 - u.abs() - v.abs();
                let folded = ((1.0 - v.abs()) * u.signum(), (1.0 - u.abs()) * v.signum());
                let (x, z) = if y < 0.0 { folded } else { (u, v) };
                DVec3::new(x, y, z).normalize()
            }
            _ if r > 1.0 => return None,
            Layout::Angular => on_disc(PI * r, -(PI * r).cos()),
            Layout::MirrorBall => on_disc(2.0 * r.asin(), (2.0 * r.asin()).cos()),
            _ => panic!("{layout} is not one image"),
        })
    }

    /// The true solid angle of a texel of any layout but a disc.
    pub fn solid_angle(self, x: u32, y: u32) -> f64 {
        if self.layout == Layout::Panorama {
            let cos = |y: u32| (PI * f64::from(y) / f64::from(self.height)).cos();
            return (cos(y) - cos(y + 1)) * TAU / f64::from(self.width);
        }
        // Sixteen triangles, as an octahedral map can fold along any of their sides.
        let at = |dx: f64, dy: f64| self.direction(x, y, [dx, dy]).unwrap();
        let triangle = |a: DVec3, b: DVec3, c: DVec3| {
            2.0 * a.dot(b.cross(c)).abs().atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        let quarter = |[dx, dy]: [f64; 2]| {
            let ring =
                [(0.0, 0.0), (0.5, 0.0), (0.5, 0.5), (0.0, 0.5)].map(|p| at(dx + p.0, dy + p.1));
            let middle = at(dx + 0.25, dy + 0.25);
            (0..4).map(|i| triangle(middle, ring[i], ring[(i + 1) % 4])).sum::<f64>()
        };
        [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5], [0.5, 0.5]].map(quarter).iter().sum()
    }

    /// Light sampled at the texels' centres, with `unused` where there is no map.
    pub fn paint(self, light: impl Fn(DVec3) -> DVec3, unused: f32) -> Vec<[f32; 3]> {
        let color = |(x, y)| self.centre(x, y).map_or([unused; 3], |d| light(d).as_vec3().into());
        self.texels().map(color).collect()
    }
}
