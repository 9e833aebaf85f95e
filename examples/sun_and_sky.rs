//! Paints the sample map: a clear sky over dry ground, with a low sun.
//!
//! `cargo run --example sun_and_sky -- assets/sun_and_sky.exr`

use std::f32::consts::{PI, TAU};

use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage, f16};
use shbake::glam::Vec3;

const WIDTH: usize = 256;
const HEIGHT: usize = 128;

/// Wider than the real sun, so that it covers several texels of so small a map.
const SUN_RADIUS_DEGREES: f32 = 1.5;
const SUN_IRRADIANCE: Vec3 = Vec3::new(5.0, 4.2, 3.2);

/// Samples across a texel, for a smooth horizon and a round sun.
const SAMPLES: usize = 8;

fn radiance(direction: Vec3) -> Vec3 {
    let from_sun = direction.angle_between(Vec3::new(0.7, 0.5, 0.5));
    let sun_radius = SUN_RADIUS_DEGREES.to_radians();
    if direction.y < 0.0 {
        return Vec3::new(0.22, 0.17, 0.11)
            .lerp(Vec3::new(0.12, 0.11, 0.06), (-direction.y).sqrt());
    }
    let sky = Vec3::new(0.60, 0.70, 0.85).lerp(Vec3::new(0.10, 0.22, 0.60), direction.y.sqrt());
    let halo = Vec3::new(1.2, 1.0, 0.7) * (-5.0 * from_sun).exp();
    let sun = SUN_IRRADIANCE / (TAU * (1.0 - sun_radius.cos()));
    sky + halo + if from_sun < sun_radius { sun } else { Vec3::ZERO }
}

fn texel(Vec2(x, y): Vec2<usize>) -> (f16, f16, f16) {
    let mut total = Vec3::ZERO;
    for sample in 0..SAMPLES * SAMPLES {
        let within = |step: usize| (step as f32 + 0.5) / SAMPLES as f32;
        let theta = PI * (y as f32 + within(sample / SAMPLES)) / HEIGHT as f32;
        let phi = TAU * ((x as f32 + within(sample % SAMPLES)) / WIDTH as f32 - 0.5);
        total += radiance(Vec3::new(theta.sin() * phi.cos(), theta.cos(), theta.sin() * phi.sin()));
    }
    (total / (SAMPLES * SAMPLES) as f32).to_array().map(f16::from_f32).into()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of the EXR to write")?;
    let channels = SpecificChannels::rgb(texel);
    let image = Image::from_encoded_channels((WIDTH, HEIGHT), Encoding::SMALL_LOSSLESS, channels);
    Ok(image.write().non_parallel().to_file(path)?)
}
