//! Alpha that packs HDR, that cuts a sky out, and that means nothing.

use png::ColorType::{GrayscaleAlpha, Rgb, Rgba};
use shbake::glam::{DVec3, Vec3};
use shbake::{BakeOptions, Baker, Environment, Layout, ReadOptions, WarningKind};

use super::containers::{Texel, Texture};
use super::images::{Picture, png_of, rgbe};
use super::samples::{self, assert_is_the_scene, assert_refused, bake};
use crate::support::command::Scratch;
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        packed_hdr_is_read_in_every_layout_and_container,
        a_packed_face_may_have_lost_its_alpha,
        alpha_that_cannot_move_the_light_needs_no_flag,
        a_small_packed_sun_is_noticed,
        coverage_is_applied_in_linear_light,
        decode_without_alpha_gets_a_warning,
    ]
}

const PACKINGS: [&str; 5] = ["rgbm:6", "rgbm:20.5", "rgbd", "rgbe", "rgbp"];

/// The scene is stored this much brighter, so that it is HDR and has two of RGBE's exponents.
const GAIN: f32 = 6.5;

fn decoding(meaning: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.decode = Some(meaning.parse().unwrap());
    options
}

/// The inverse of each formula in `docs/inputs.md`.
fn pack(packing: &str, rgb: [f32; 3]) -> [u8; 4] {
    let (light, codes) = (Vec3::from(rgb), |c: Vec3, a: f32| {
        (c.extend(a) * 255.0).round().to_array().map(|v| v as u8)
    });
    let (peak, step) = (light.max_element(), 1.0 / 255.0);
    match packing {
        "rgbe" => rgbe(rgb),
        "rgbd" => {
            let a = (255.0 / peak).floor().min(255.0) * step;
            codes((light * a).powf(1.0 / 2.2), a)
        }
        "rgbp" => {
            let a = (255.0 * (8.0 - peak.sqrt()) / 7.0).floor().min(255.0) * step;
            codes(light.powf(0.5) / (8.0 - 7.0 * a), a)
        }
        _ => {
            let range: f32 = packing["rgbm:".len()..].parse().unwrap();
            let a = (255.0 * peak / range).ceil().max(1.0) * step;
            codes(light / (a * range), a)
        }
    }
}

fn packed(packing: &str, texels: &[[f32; 3]], gain: f32) -> Vec<u8> {
    texels.iter().flat_map(|rgb| pack(packing, rgb.map(|value| value * gain))).collect()
}

fn packed_hdr_is_read_in_every_layout_and_container() -> Outcome {
    let expected = Vec::from_iter(scene::coefficients().iter().map(|c| c * f64::from(GAIN)));
    for packing in PACKINGS {
        let mut files = Vec::new();
        for grid in samples::grids(32).into_iter().filter(|grid| grid.layout != Layout::ExrCube) {
            let codes = packed(packing, &samples::picture(grid, 0.0).texels, GAIN);
            files.push((png_of(grid.width, Rgba, &codes), Some(grid.layout)));
        }
        // The containers say sRGB, which packed HDR overrules.
        let codes =
            packed(packing, &samples::picture(Grid::new(Layout::Strip, 32, 192), 0.0).texels, GAIN);
        let images = codes.chunks(32 * 32 * 4).map(Vec::from).collect();
        let cube = Texture { texel: Texel::Srgb8, size: (32, 32), faces: 6, mips: 2, images };
        let textures = [cube.dds(true), cube.dds(false), cube.ktx1(false, ""), cube.ktx2(true, 1)];
        for (file, layout) in files.into_iter().chain(textures.map(|file| (file, None))) {
            let mut options = decoding(packing);
            options.layout = layout;
            let baked = bake(&file, &options).unwrap();
            assert_eq!(baked.report.warnings, []);
            assert_close(&rows(baked.sh()), &expected, 1e-3, &format!("{packing} {layout:?}"));
            options.decode = None;
            assert_refused(&file, &options, &["--decode rgbm:RANGE", "over-black", "opaque"]);
        }
    }
    Ok(())
}

fn a_packed_face_may_have_lost_its_alpha() -> Outcome {
    // No texel is above 1, so RGBD's alpha is 255 throughout, and an optimiser drops it.
    let (scratch, column) =
        (Scratch::new(), samples::picture(Grid::new(Layout::Strip, 32, 192), 0.0));
    for (face, texels) in column.texels.chunks(32 * 32).enumerate() {
        let codes = packed("rgbd", texels, 1.0);
        let without = Vec::from_iter(codes.chunks(4).flat_map(|texel| &texel[..3]).copied());
        let file = if face == 2 { png_of(32, Rgba, &codes) } else { png_of(32, Rgb, &without) };
        scratch.write(format!("cube/{face}.png"), file);
    }
    let cube = Environment::open(scratch.path("cube"), &decoding("rgbd")).unwrap();
    assert_is_the_scene(Baker::default().bake(&cube, &BakeOptions::default()), 1e-3, "faces");
    Ok(())
}

fn with_alpha(picture: &Picture, alpha: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let codes = picture.srgb8();
    let texel = |(i, rgb): (u32, &[u8])| {
        [rgb[0], rgb[1], rgb[2], alpha(i % picture.width, i / picture.width)]
    };
    png_of(picture.width, Rgba, &Vec::from_iter((0..).zip(codes.chunks(3)).flat_map(texel)))
}

fn alpha_that_cannot_move_the_light_needs_no_flag() -> Outcome {
    let panorama = samples::panorama(64);
    let mut files = vec![
        ("clear", with_alpha(&panorama, |_, _| 0), None),
        ("even", with_alpha(&panorama, |_, _| 128), None),
        ("as BC7 leaves it", with_alpha(&panorama, |x, y| 255 - (x / 4 + y / 4) as u8 % 2), None),
        (
            "one clear texel",
            with_alpha(&samples::panorama(512), |x, y| if (x, y) == (9, 9) { 0 } else { 255 }),
            None,
        ),
    ];
    for grid in [Grid::new(Layout::Cross, 128, 96), Grid::new(Layout::Angular, 128, 128)] {
        let alpha = |x, y| if grid.centre(x, y).is_some() { 255 } else { 0 };
        files.push((
            "clear and white outside the map",
            with_alpha(&samples::picture(grid, 1.0), alpha),
            Some(grid.layout),
        ));
    }
    for (case, file, layout) in files {
        let mut options = ReadOptions::default();
        options.layout = layout;
        assert_is_the_scene(bake(&file, &options), 7e-4, case);
    }
    Ok(())
}

fn a_small_packed_sun_is_noticed() -> Outcome {
    let mut sky = samples::panorama(256);
    sky.texels[100 * 512 + 77..][..6].fill([250.0; 3]);
    let file = png_of(512, Rgba, &packed("rgbd", &sky.texels, 1.0));
    assert_refused(&file, &ReadOptions::default(), &["--decode"]);
    Ok(())
}

fn coverage_is_applied_in_linear_light() -> Outcome {
    let file = png_of(4, GrayscaleAlpha, &[[255, 255].repeat(4), [255, 51].repeat(4)].concat());
    assert_refused(&file, &ReadOptions::default(), &["--decode over-black"]);
    for (meaning, mean) in [("over-black", 0.6), ("opaque", 1.0)] {
        let found = rows(bake(&file, &decoding(meaning)).unwrap().sh())[0];
        assert!(found.abs_diff_eq(DVec3::splat(mean / scene::normalisation(0)), 1e-5), "{meaning}");
    }
    Ok(())
}

fn decode_without_alpha_gets_a_warning() -> Outcome {
    let picture = samples::panorama(64);
    for file in [picture.hdr(), picture.jpeg()] {
        let baked = bake(&file, &decoding("rgbm:16")).unwrap();
        assert_close(&rows(baked.sh()), &scene::coefficients(), 4e-3, "no alpha");
        assert_eq!(baked.report.warnings[0].kind(), WarningKind::UnusedOption);
    }
    for wrong in ["rgbm", "rgbm:0", "rgbm:-1", "rgbm:inf", "rgbm:1,5", "rgb"] {
        assert!(wrong.parse::<shbake::Decode>().is_err(), "{wrong}");
    }
    Ok(())
}
