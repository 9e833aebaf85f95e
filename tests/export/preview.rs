//! What the pixels of a preview show.

use std::f64::consts::{PI, TAU};
use std::process::Command;

use image::RgbImage;
use shbake::Layout;
use shbake::glam::DVec3;

use super::sky::{Studio, TOWARD_SUN, with_sun};
use crate::support::scene::Grid;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        both_spheres_agree_under_a_smooth_sky,
        the_error_of_a_lone_light_is_the_known_one,
        negative_irradiance_shows_until_it_is_mended,
        the_sun_is_marked_where_the_map_shows_it,
        stored_black_and_wrong_inputs_are_handled,
    ]
}

const GRID: Grid = Grid::new(Layout::Panorama, 512, 256);
const MAGENTA: [u8; 3] = [255, 0, 255];

fn preview(studio: &Studio, line: &str) -> RgbImage {
    studio.shbake(&format!("preview {line} -o out.png"));
    image::open(studio.path().join("out.png")).unwrap().into_rgb8()
}

/// The pixels well inside a sphere. The columns are SH, brute force and error.
fn sphere(picture: &RgbImage, column: u32, row: u32) -> impl Iterator<Item = [u8; 3]> {
    let offsets = (-100..100).flat_map(|y| (-100..100).map(move |x| (x, y)));
    offsets.filter(|(x, y)| x * x + y * y < 100 * 100).map(move |(x, y): (i32, i32)| {
        picture[((124 + 240 * column).strict_add_signed(x), (728 + 240 * row).strict_add_signed(y))]
            .0
    })
}

fn largest_gap(picture: &RgbImage) -> u8 {
    let pairs = (0..2).flat_map(|row| sphere(picture, 0, row).zip(sphere(picture, 1, row)));
    pairs.flat_map(|(a, b)| [0, 1, 2].map(|c| a[c].abs_diff(b[c]))).max().unwrap()
}

fn negative_pixels(picture: &RgbImage) -> usize {
    (0..2).flat_map(|row| sphere(picture, 0, row)).filter(|&pixel| pixel == MAGENTA).count()
}

fn lone_light() -> Studio {
    let studio = Studio::new();
    let lamp = |d: DVec3| DVec3::splat(if d.x > 0.9998 { 1000.0 } else { 0.001 });
    studio.paint("lamp.exr", GRID, lamp);
    studio
}

/// The scene has three bands, so its SH9 is exact.
fn both_spheres_agree_under_a_smooth_sky() -> Outcome {
    let studio = Studio::new();
    studio.paint("sky.exr", Grid::new(Layout::Cross, 256, 192), crate::support::scene::radiance);
    assert!(largest_gap(&preview(&studio, "sky.exr --rotate 50,20,-80 --exposure -1")) <= 1);
    assert!(largest_gap(&preview(&studio, "sky.exr --bands 1")) > 5);
    Ok(())
}

fn the_error_of_a_lone_light_is_the_known_one() -> Outcome {
    // Facing the light and facing away, SH9 is 1/16 too bright. A tenth gets the full orange.
    let picture = preview(&lone_light(), "lamp.exr");
    let expected = DVec3::splat(0.25).lerp(DVec3::new(1.0, 0.55, 0.1), 0.625) * 255.0;
    for y in [728, 968] {
        let pixel = DVec3::from(picture[(604, y)].0.map(f64::from));
        assert!(pixel.abs_diff_eq(expected, 2.0), "{pixel}");
    }
    Ok(())
}

fn negative_irradiance_shows_until_it_is_mended() -> Outcome {
    let studio = lone_light();
    assert!(negative_pixels(&preview(&studio, "lamp.exr")) > 10_000);
    assert_eq!(negative_pixels(&preview(&studio, "lamp.exr --dering")), 0);
    assert_eq!(negative_pixels(&preview(&studio, "lamp.exr --extract-sun")), 0);
    Ok(())
}

fn the_sun_is_marked_where_the_map_shows_it() -> Outcome {
    let studio = Studio::new();
    studio.paint("sky.exr", GRID, with_sun);
    let picture = preview(&studio, "sky.exr --extract-sun --rotate 90");
    let turned = DVec3::new(TOWARD_SUN.z, TOWARD_SUN.y, -TOWARD_SUN.x);
    let x = 16 + ((turned.z.atan2(turned.x) / TAU + 0.5) * 1024.0) as u32;
    let y = 64 + (turned.y.acos() / PI * 512.0) as u32;
    assert!(picture[(x, y)].0.iter().all(|&value| value > 250));
    let ring_at = |side: i32| {
        (8..40).find(|step| picture[(x.strict_add_signed(side * step), y)].0 == [255, 217, 26])
    };
    assert!(ring_at(-1).unwrap().abs_diff(ring_at(1).unwrap()) <= 2);
    assert!(largest_gap(&picture) <= 2);

    let left_in = preview(&studio, "sky.exr --rotate 90");
    let map = |picture: &RgbImage| image::imageops::crop_imm(picture, 16, 64, 1024, 512).to_image();
    assert!(map(&left_in) == map(&picture));
    Ok(())
}

fn stored_black_and_wrong_inputs_are_handled() -> Outcome {
    let studio = lone_light();
    studio.shbake("lamp.exr -o lamp.sh9");
    let [stored, direct] =
        ["lamp.sh9", "lamp.exr"].map(|input| negative_pixels(&preview(&studio, input)));
    assert_eq!(stored, direct);
    studio.paint("bl\u{1b}ack日.exr", Grid::new(Layout::Panorama, 2, 1), |_| DVec3::ZERO);
    assert!(sphere(&preview(&studio, "bl\u{1b}ack日.exr"), 0, 0).all(|pixel| pixel == [0; 3]));

    for line in
        ["lamp.exr -o bad.jpg", "lamp.sh9 --clamp 1 -o bad.png", "lamp.sh9 --layer 1 -o bad.png"]
    {
        let mut command = Command::new(crate::support::command::binary());
        let output =
            command.current_dir(studio.path()).arg("preview").args(line.split(' ')).output();
        assert_eq!(output.unwrap().status.code(), Some(2), "{line}");
    }
    assert!(!studio.path().join("bad.png").exists());
    Ok(())
}
