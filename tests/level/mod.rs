//! A level's probes: cube arrays, `pack`, and the volumes that engines load.

mod arrays;
mod pack;
mod volumes;

use shbake::Layout;
use shbake::glam::DVec3;

use crate::read::containers::{Texel, Texture};
use crate::support::command::Scratch;
use crate::support::sky::Sky;
use crate::support::{self, Trial};

pub fn all() -> Vec<Trial> {
    support::joined([arrays::all(), pack::all(), volumes::all()])
}

/// A light that differs for each probe and has no symmetry, with each band scaled by one of `bands`.
fn in_bands(probe: usize, d: DVec3, bands: [f64; 3]) -> DVec3 {
    let step = probe as f64;
    let colour = DVec3::new(1.0 + step, 13.0 - step, 2.0 + (5.0 * step) % 7.0);
    let lean = DVec3::new(0.3 * step.cos(), 0.2, 0.3 * (step + 1.0).sin());
    colour
        * (bands[0]
            + bands[1] * lean.dot(d)
            + bands[2] * (0.1 * (3.0 * d.y * d.y - 1.0) + 0.3 * d.x * d.z))
}

fn radiance(probe: usize, direction: DVec3) -> DVec3 {
    in_bands(probe, direction, [1.0; 3])
}

/// E/π.
fn diffuse(probe: usize, normal: DVec3) -> DVec3 {
    in_bands(probe, normal, [1.0, 2.0 / 3.0, 0.25])
}

/// Panoramas from `probes/00.pfm` up. Returns their paths.
fn write_panoramas(scratch: &Scratch, count: usize) -> Vec<String> {
    let write = |probe| {
        let sky = Sky::paint(Layout::Panorama, 64, |d| radiance(probe, d));
        let rows = Vec::from_iter(sky.texels.rchunks(128).flatten().copied());
        let name = format!("probes/{probe:02}.pfm");
        scratch.write(&name, [b"PF\n128 64\n-1\n", bytemuck::cast_slice(&rows)].concat());
        name
    };
    (0..count).map(write).collect()
}

/// Cubes of 32², each of them times its gain.
pub fn cube_array(gains: &[f64]) -> Vec<u8> {
    let cube = |(probe, gain): (usize, &f64)| {
        Sky::paint(Layout::Strip, 64, |d| gain * radiance(probe, d)).texels
    };
    let texels = Vec::from_iter(gains.iter().enumerate().flat_map(cube));
    Texture::new(Texel::Float, (32, 32), 6, 1, &texels).dds(false)
}
