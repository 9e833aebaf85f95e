//! The map as a panorama of a fixed size, and its irradiance by brute force.

use std::f32::consts::{FRAC_1_PI, PI, TAU};

use glam::{IVec2, Mat3A, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

pub const SIZE: IVec2 = IVec2::new(1024, 512);

/// The side of a patch, in texels.
const PATCH: i32 = 16;

/// Radiance in rows from the top.
pub struct Panorama(pub Vec<[f32; 3]>);

/// The direction through a texel's centre.
pub fn direction(texel: IVec2) -> Vec3 {
    let Vec2 { x: u, y: v } = (texel.as_vec2() + 0.5) / SIZE.as_vec2();
    let ((sin_theta, cos_theta), (sin, cos)) =
        (libm::sincosf(PI * v), libm::sincosf(TAU * (u - 0.5)));
    Vec3::new(sin_theta * cos, cos_theta, sin_theta * sin)
}

/// The texel that a unit vector passes through.
pub fn texel(direction: Vec3) -> IVec2 {
    let u = libm::atan2f(direction.z, direction.x) / TAU + 0.5;
    let v = libm::acosf(direction.y.clamp(-1.0, 1.0)) / PI;
    (Vec2::new(u, v) * SIZE.as_vec2()).as_ivec2().min(SIZE - 1)
}

impl Panorama {
    pub fn paint(radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let texel = |i: i32| radiance(direction(IVec2::new(i % SIZE.x, i / SIZE.x))).to_array();
        Self((0..SIZE.x * SIZE.y).into_par_iter().map(texel).collect())
    }

    pub fn at(&self, texel: IVec2) -> Vec3 {
        self.0[(texel.y * SIZE.x + texel.x) as usize].into()
    }
}

/// For each patch of the map and each channel, Σ L·d dω / π.
///
/// The cosine is linear in d, so one dot product sums all the texels of a patch that lies wholly
/// above a surface's horizon. Only the patches that the horizon cuts are approximate.
pub struct BruteForce(Vec<Mat3A>);

impl BruteForce {
    pub fn new(map: &Panorama) -> Self {
        let patches = SIZE / PATCH;
        let step = PI / SIZE.y as f32;
        let patch = |index: i32| {
            let corner = IVec2::new(index % patches.x, index / patches.x) * PATCH;
            let light = |i: i32| {
                let texel = corner + IVec2::new(i % PATCH, i / PATCH);
                let d = direction(texel);
                let solid_angle = step * step * (d.x * d.x + d.z * d.z).sqrt();
                let light = Vec3A::from(map.at(texel)) * (solid_angle * FRAC_1_PI);
                Mat3A::from_cols(light * d.x, light * d.y, light * d.z)
            };
            (0..PATCH * PATCH).map(light).sum()
        };
        Self((0..patches.x * patches.y).into_par_iter().map(patch).collect())
    }

    /// E/π for a unit normal.
    pub fn diffuse(&self, normal: Vec3) -> Vec3 {
        let lit = self.0.iter().map(|patch| (*patch * Vec3A::from(normal)).max(Vec3A::ZERO));
        lit.sum::<Vec3A>().into()
    }
}
