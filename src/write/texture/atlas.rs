//! PlayCanvas's atlas: one PNG of RGBP, with a panorama for each level of its reflections and one of E/π.
//!
//! Each panorama has a border of one texel that continues the sphere, for the sampler to blend with.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::babylon::square_png;
use super::packed::change_between;
use super::{Mip, spread};
use crate::sphere::Mapping;
use crate::{Result, Setting};

pub(crate) const SIZE: u32 = 512;
pub(crate) const TEXEL_FORMAT: &str = "rgbp";

/// RGBP stands for (rgb × (8 − 7a))².
pub(crate) const LARGEST: f32 = 64.0;

/// The mirror's panorama is followed by its halvings, which the engine uses as mips.
const SHARP_LEVELS: u32 = 6;

/// Between the directions of the engine's cubes and those of its panoramas, either way.
const TURN: DMat3 = DMat3::from_cols(DVec3::Z, DVec3::Y, DVec3::X);

/// One panorama, with its border.
#[derive(Clone, Copy)]
struct Panel {
    left: u32,
    top: u32,
    width: u32,
}

impl Panel {
    const DIFFUSE: Self = Self { left: 128, top: 384, width: 64 };

    fn sharp(level: u32) -> Self {
        let width = SIZE >> level;
        Self { left: SIZE - width, top: SIZE - width, width }
    }

    /// Level 0 is the mirror's.
    fn rough(level: u32) -> Self {
        Self { left: 0, ..Self::sharp(level) }
    }

    fn inside(self) -> Mapping {
        Mapping::panorama(self.width - 2, self.width / 2 - 2)
    }

    /// Of a texel's centre, in the frame of the panoramas. Those of the border lie past the seam or a pole.
    fn direction(self, x: u32, y: u32) -> DVec3 {
        let Mapping { width, height, .. } = self.inside();
        let (sin, cos) = libm::sincos(PI * (f64::from(y) - 0.5) / f64::from(height));
        let (z, x) = libm::sincos(TAU * (f64::from(x) - 0.5) / f64::from(width) - PI);
        DVec3::new(sin * x, cos, sin * z)
    }

    fn paint(self, atlas: &mut [[u8; 4]], radiance: impl Fn(DVec3) -> Vec3 + Sync) {
        let rows = atlas.par_chunks_mut(SIZE as usize).skip(self.top as usize);
        rows.zip(0..self.width / 2).for_each(|(row, y)| {
            for (texel, x) in row[self.left as usize..].iter_mut().zip(0..self.width) {
                *texel = to_rgbp(radiance(self.direction(x, y)));
            }
        });
    }

    /// As the engine's sampler would, but for blending after the decoding.
    fn sample(self, atlas: &[[u8; 4]], direction: DVec3) -> Vec3 {
        let at: Vec2 = (self.inside().point_at(direction) + DVec2::splat(0.5)).as_vec2();
        let texel = |x: f32, y: f32| {
            from_rgbp(atlas[((self.top + y as u32) * SIZE + self.left + x as u32) as usize])
        };
        let row = |y: f32| texel(at.x.floor(), y).lerp(texel(at.x.ceil(), y), at.x.fract());
        row(at.y.floor()).lerp(row(at.y.ceil()), at.y.fract())
    }
}

/// The file, and the most that its range has changed a cube's light. `by_area` resamples a cube, which is
/// turned by a matrix.
pub(crate) fn write(
    specular: &[Mip],
    diffuse: &Mip,
    gain: f64,
    by_area: impl Fn(&Mip, DMat3, Mapping) -> Result<Vec<[f32; 3]>>,
) -> Result<(Vec<u8>, f64)> {
    let (mut atlas, mut change) = (vec![[0, 0, 0, 255]; (SIZE * SIZE) as usize], 0.0f64);
    let mut within_range = |cube: &Mip| {
        let texels = spread::within(cube, f64::from(LARGEST) / gain, Setting::Size)?;
        let spread = Mip { texels: texels.unwrap_or_else(|| cube.texels.clone()), ..*cube };
        let own = change_between(cube.light(), spread.light());
        change = if own.abs() > change.abs() { own } else { change };
        Ok::<_, crate::Error>(spread)
    };
    let scaled = |rgb: Vec3| (rgb.as_dvec3() * gain).as_vec3();

    let mirror = within_range(&specular[0])?;
    for panel in (0..SHARP_LEVELS).map(Panel::sharp) {
        let (image, texels) = (panel.inside(), by_area(&mirror, TURN, panel.inside())?);
        panel.paint(&mut atlas, |direction| {
            let (x, y) = image.texel_at(direction);
            scaled(texels[(y * image.width + x) as usize].into())
        });
    }
    let rough = (1..).map(Panel::rough).zip(&specular[1..]);
    for (panel, cube) in rough.chain([(Panel::DIFFUSE, diffuse)]) {
        let cube = within_range(cube)?;
        panel.paint(&mut atlas, |direction| scaled(cube.sample(TURN * direction)));
    }
    Ok((square_png(atlas.as_flattened(), SIZE), change))
}

/// The way back, to a cube's texels for one level of the reflections.
pub(crate) fn level(atlas: &[[u8; 4]], level: u32, size: u32) -> Vec<[f32; 3]> {
    let cube = Mapping::cube(size);
    let texel =
        |i: u32| Panel::rough(level).sample(atlas, TURN * cube.direction(i % size, i / size));
    (0..6 * size * size).into_par_iter().map(|i| texel(i).into()).collect()
}

/// Alpha is rounded down, which leaves room for the colour.
fn to_rgbp(rgb: Vec3) -> [u8; 4] {
    let root = rgb.clamp(Vec3::ZERO, Vec3::splat(LARGEST)).map(f32::sqrt);
    let alpha = ((8.0 - root.max_element()) * (255.0 / 7.0)) as u8;
    let [r, g, b] = (root * (255.0 / scale_of(alpha)) + 0.5).to_array().map(|code| code as u8);
    [r, g, b, alpha]
}

fn from_rgbp([r, g, b, alpha]: [u8; 4]) -> Vec3 {
    let root = Vec3::from([r, g, b].map(f32::from)) * (scale_of(alpha) / 255.0);
    root * root
}

fn scale_of(alpha: u8) -> f32 {
    8.0 - f32::from(alpha) * (7.0 / 255.0)
}
