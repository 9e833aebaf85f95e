//! The prefilter's lobe, summed by brute force for a picture's reference.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};

use crate::Light;
use crate::ibl::Mip;
use crate::sphere::Mapping;

/// A mirror shows a sun this wide, so that it covers a pixel.
const NARROWEST: f32 = 0.004;

/// The points that stand for a sun's disc.
const DISC_POINTS: u32 = 48;

/// ∫ RGB dω of a part of the sphere, and where that light comes from.
pub struct PointLight {
    direction: Vec3A,
    light: Vec3A,
}

/// GGX with N = V = R, weighted by n·l.
pub struct GgxLobe {
    /// With c = n·l, the lobe is c/(slope·c + base)², as cos²θₕ = (1 + c)/2.
    slope: f32,
    alpha_squared: f32,
    /// One over its integral.
    scale: f32,
}

impl GgxLobe {
    pub fn new(alpha: f32) -> Self {
        let alpha_squared = f64::from(alpha.clamp(NARROWEST, 0.999)).powi(2);
        let (slope, base) = ((alpha_squared - 1.0) / 2.0, (alpha_squared + 1.0) / 2.0);
        let of_cosines =
            (libm::log(alpha_squared / base) + base / alpha_squared - 1.0) / (slope * slope);
        let scale = (1.0 / (std::f64::consts::TAU * of_cosines)) as f32;
        Self { slope: slope as f32, alpha_squared: alpha_squared as f32, scale }
    }

    pub fn sum(&self, points: &[PointLight], axis: Vec3) -> Vec3 {
        let weighted = |point: &PointLight| {
            // The chord keeps its digits where the cosine is nearly 1.
            let versine = point.direction.distance_squared(axis.into()) / 2.0;
            let root = self.alpha_squared - self.slope * versine;
            point.light * ((1.0 - versine).max(0.0) / (root * root))
        };
        (points.iter().map(weighted).sum::<Vec3A>() * self.scale).into()
    }
}

pub fn point_of(sun: &Light) -> PointLight {
    PointLight { direction: sun.direction.into(), light: sun.irradiance.into() }
}

/// Even points on a spiral.
pub fn disc_of(sun: &Light) -> impl Iterator<Item = PointLight> {
    let axis = Vec3A::from(sun.direction).normalize_or(Vec3A::Y);
    let (right, up) = axis.any_orthonormal_pair();
    (0..DISC_POINTS).map(move |i| {
        let share = (i as f32 + 0.5) / DISC_POINTS as f32;
        let radius = sun.angular_radius_degrees.to_radians() * share.sqrt();
        let (sin, cos) = libm::sincosf(i as f32 * PI * (3.0 - 5f32.sqrt()));
        let direction = (axis + (right * cos + up * sin) * radius).normalize();
        PointLight { direction, light: Vec3A::from(sun.irradiance) / DISC_POINTS as f32 }
    })
}

/// A cube as at most `across`² points a face, each at the centroid of its texels' light.
pub fn points_of(cube: &Mip, across: u32) -> Vec<PointLight> {
    let (mapping, side) = (Mapping::cube(cube.size), (cube.size / across).max(1));
    let across = cube.size / side;
    let point = |cell: u32| {
        let (mut direction, mut light) = (Vec3A::ZERO, Vec3A::ZERO);
        for i in 0..side * side {
            let (x, y) = (cell % across * side + i % side, cell / across * side + i / side);
            let own = Vec3A::from(cube.texels[(y * cube.size + x) as usize])
                * mapping.solid_angle(x, y) as f32;
            direction += mapping.direction(x, y).as_vec3a() * own.element_sum();
            light += own;
        }
        PointLight { direction: direction.as_dvec3().normalize_or_zero().as_vec3a(), light }
    };
    (0..6 * across * across).map(point).collect()
}
