//! Colour spaces, as the user names them and as files state them, and gain maps.

use moxcms::ColorProfile;
use shbake::glam::{DMat3, DVec3, Vec3};
use shbake::{ColorSpace, ReadOptions};
use ultrahdr_rs::{ColorGamut, GainMapEncodingFormat, GainMapMetadata};

use super::containers::{Texel, Texture, srgb};
use super::images::{self, Coding, ORIENTATIONS, Picture};
use super::same_light::SAMPLING;
use super::samples::{self, bake};
use crate::support::scene::{self, assert_close, rows};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        named_spaces_follow_their_published_matrices,
        stated_primaries_are_followed_unless_overruled,
        integers_are_srgb_unless_something_says_otherwise,
        one_channel_is_grey,
        a_gain_map_is_applied_in_full,
    ]
}

/// The rows of each matrix to Rec.709. Those of ACES include Bradford's adaptation to D65.
const P3: [f64; 9] = [1.22494, -0.22494, 0.0, -0.04206, 1.04206, 0.0, -0.01964, -0.07864, 1.09827];
const REC2020: [f64; 9] =
    [1.66049, -0.58764, -0.07285, -0.12455, 1.13290, -0.00835, -0.01815, -0.10058, 1.11873];
const AP1: [f64; 9] =
    [1.70505, -0.62179, -0.08326, -0.13026, 1.14080, -0.01055, -0.02400, -0.12897, 1.15297];
const AP0: [f64; 9] =
    [2.52169, -1.13413, -0.38756, -0.27648, 1.37272, -0.09624, -0.01538, -0.15298, 1.16835];
const REC709: [f64; 9] = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

fn in_space(name: Option<&str>) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.color_space = name.map(|name| name.parse().unwrap());
    options
}

#[track_caller]
fn assert_converts(file: &[u8], space: Option<&str>, matrix: [f64; 9], rounding: f64) {
    let matrix = DMat3::from_cols_array(&matrix).transpose();
    let expected = Vec::from_iter(scene::coefficients().into_iter().map(|c| matrix * c));
    let baked = bake(file, &in_space(space)).unwrap();
    assert_eq!(baked.report.warnings, []);
    assert_close(&rows(baked.sh()), &expected, SAMPLING + rounding, &format!("{space:?}"));
}

fn named_spaces_follow_their_published_matrices() -> Outcome {
    let picture = samples::panorama(64);
    let (linear, encoded) = (picture.pfm(false), picture.png(true, |_| {}));
    let spaces = [
        ("srgb", &encoded, REC709),
        ("linear-rec709", &linear, REC709),
        ("acescg", &linear, AP1),
        ("aces2065-1", &linear, AP0),
        ("linear-rec2020", &linear, REC2020),
        ("display-p3", &encoded, P3),
        ("linear-p3", &linear, P3),
        ("as-stated", &encoded, REC709),
        ("linear-as-stated", &linear, REC709),
    ];
    assert_eq!(spaces.len(), ColorSpace::ALL.len());
    for (name, file, matrix) in spaces {
        assert_converts(file, Some(name), matrix, 0.0);
    }
    Ok(())
}

fn stated_primaries_are_followed_unless_overruled() -> Outcome {
    let picture = samples::panorama(64);
    let header = "#?RADIANCE\nPRIMARIES= 0.713 0.293 0.165 0.830 0.128 0.044 0.32168 0.33767\n\n";
    let profile = ColorProfile::new_display_p3().encode().unwrap();
    let segment = [&b"ICC_PROFILE\0\x01\x01"[..], &profile].concat();
    let jpeg = picture.jpeg();
    let length = (segment.len() as u16 + 2).to_be_bytes();
    let files = [
        (picture.radiance(header, ORIENTATIONS[0], Coding::Runs), AP1, "linear-rec709", 2e-4),
        (
            Texture::new(Texel::Float, (128, 64), 1, 1, &picture.texels).ktx2(false, 4),
            REC2020,
            "linear-rec709",
            0.0,
        ),
        (
            picture.png(true, |info| info.icc_profile = Some(profile.clone().into())),
            P3,
            "srgb",
            2e-4,
        ),
        ([&jpeg[..2], b"\xff\xe2", &length, &segment, &jpeg[2..]].concat(), P3, "srgb", 3e-3),
    ];
    for (file, matrix, plain, rounding) in files {
        assert_converts(&file, None, matrix, rounding);
        assert_converts(&file, Some(plain), REC709, rounding);
    }
    Ok(())
}

fn light_of(file: &[u8], space: Option<&str>) -> Vec3 {
    bake(file, &in_space(space)).unwrap().sh().irradiance(Vec3::Y) / std::f32::consts::PI
}

fn integers_are_srgb_unless_something_says_otherwise() -> Outcome {
    let color = Vec3::new(0.002, 0.2, 1.0);
    let picture = Picture { width: 2, texels: vec![color.into(); 2] };
    let with_gamma =
        |gamma| picture.png(true, |info| info.source_gamma = Some(png::ScaledFloat::new(gamma)));
    let codes = color.map(srgb);
    for (file, space, expected) in [
        (picture.png(true, |_| {}), None, color),
        (picture.png(true, |_| {}), Some("linear-rec709"), codes),
        (with_gamma(0.45455), None, color),
        (with_gamma(1.0), None, codes),
        (with_gamma(0.5), None, codes * codes),
        (with_gamma(1.0), Some("srgb"), color),
    ] {
        let light = light_of(&file, space);
        assert!(light.abs_diff_eq(expected, 3e-5), "{light} is not {expected}");
    }
    Ok(())
}

fn one_channel_is_grey() -> Outcome {
    let pfm = [&b"Pf\n2 1\n-1.0\n"[..], &3f32.to_le_bytes(), &3f32.to_le_bytes()].concat();
    assert!(light_of(&pfm, None).abs_diff_eq(Vec3::splat(3.0), 1e-5));
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, 2, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.write_header().unwrap().write_image_data(&[255, 7, 255, 7]).unwrap();
    assert!(light_of(&png, None).abs_diff_eq(Vec3::ONE, 1e-5));
    Ok(())
}

/// The scene under an even gain map, in a container from `ultrahdr-rs`.
pub fn ultra_hdr(height: u32, format: GainMapEncodingFormat) -> Vec<u8> {
    let mut metadata = GainMapMetadata::default();
    (metadata.gain_map_min, metadata.gain_map_max) = ([-1.0; 3], [2.0, 3.0, 4.0]);
    (metadata.base_offset, metadata.alternate_offset) = ([0.25; 3], [0.125; 3]);
    (metadata.gamma, metadata.alternate_hdr_headroom) = ([2.0; 3], 4.0);
    let gain_map = images::jpeg(4, &[64; 3 * 4 * 2]);
    let base = samples::panorama(height).jpeg();
    ultrahdr_rs::encode_ultrahdr_with_format(&base, &gain_map, &metadata, ColorGamut::Bt709, format)
        .unwrap()
}

fn a_gain_map_is_applied_in_full() -> Outcome {
    let gain = (DVec3::new(3.0, 4.0, 5.0) * (64.0 / 255.0_f64).sqrt() - 1.0).exp2();
    let mut expected = Vec::from_iter(scene::coefficients().into_iter().map(|c| c * gain));
    expected[0] += (0.25 * gain - 0.125) / scene::normalisation(0);
    for format in
        [GainMapEncodingFormat::Xmp, GainMapEncodingFormat::Iso21496, GainMapEncodingFormat::Both]
    {
        let baked = bake(&ultra_hdr(64, format), &ReadOptions::default()).unwrap();
        assert_close(&rows(baked.sh()), &expected, 3e-3, &format!("{format:?}"));
    }
    Ok(())
}
