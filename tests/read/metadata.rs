//! Curves, gamuts, gain maps and channel orders that files state in ways of their own.

use std::io::Cursor;

use exr::prelude::{AttributeValue, Image, SpecificChannels, Text, Vec2, WritableImage};
use moxcms::{ColorProfile, curve_from_gamma};
use shbake::ReadOptions;
use shbake::glam::Vec3;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use super::containers::{Texel, Texture, srgb};
use super::images::{Picture, png_of, with_chunk, xmp_segment};
use super::samples::{self, assert_is_the_scene, assert_refused, bake};
use crate::support::command::{Ran, Scratch};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        video_codes_are_followed,
        interop_ids_are_followed_or_refused,
        profiles_are_followed_or_refused,
        floats_under_a_curve_are_linear_only_above_white,
        apple_gain_maps_old_and_new,
        unmarked_8_bit_textures_need_their_colour_space,
        swizzles_are_applied,
        a_tiffs_extra_channels_change_nothing,
        a_tiffs_exif_can_state_adobe_rgb,
    ]
}

fn in_space(name: &str) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.color_space = Some(name.parse().unwrap());
    options
}

/// For a map of one colour.
#[track_caller]
fn assert_light(file: &[u8], options: &ReadOptions, expected: impl Into<Vec3>, tolerance: f32) {
    let (baked, expected) = (bake(file, options).unwrap(), expected.into());
    assert_eq!(baked.report.warnings, []);
    let found = baked.sh().radiance(Vec3::Y);
    assert!(
        found.abs_diff_eq(expected, tolerance * expected.max_element()),
        "{found}, not {expected}"
    );
}

fn flat(rgb: [f32; 3]) -> Picture {
    Picture { width: 32, texels: vec![rgb; 32 * 16] }
}

fn video_codes_are_followed() -> Outcome {
    let png = |cicp: [u8; 4], code: u8| {
        with_chunk(&png_of(2, png::ColorType::Rgb, &[code; 6]), b"cICP", &cicp, false)
    };
    let options = ReadOptions::default();
    // From BT.2100 and BT.2408: HLG's peak is 1 before scaling, and PQ's is 10,000 cd/m².
    for (cicp, code, light) in [
        ([9, 18, 0, 1], 255, 1.0 / 0.26496),
        ([9, 18, 0, 1], 51, 0.04 / 3.0 / 0.26496),
        ([9, 18, 0, 0], 235, 1.0 / 0.26496),
        ([12, 16, 0, 0], 235, 10000.0 / 203.0),
        ([1, 8, 0, 0], 89, 1.0 / 3.0),
        ([2, 2, 0, 1], 255, 1.0),
    ] {
        assert_light(&png(cicp, code), &options, [light; 3], 1e-4);
    }
    assert_refused(&png([1, 9, 0, 1], 99), &options, &["cICP", "--color-space"]);
    assert_light(&png([1, 9, 0, 1], 255), &in_space("srgb"), [1.0; 3], 1e-5);
    Ok(())
}

fn interop_ids_are_followed_or_refused() -> Outcome {
    let exr = |id: &str, has_chromaticities: bool| {
        let mut image =
            Image::from_channels((2, 1), SpecificChannels::rgb(|_| (0.5f32, 0.0f32, 0.0f32)));
        let id = AttributeValue::Text(id.into());
        image.layer_data.attributes.other.insert(Text::from("colorInteropID"), id);
        image.attributes.chromaticities =
            has_chromaticities.then_some(exr::meta::attribute::Chromaticities {
                red: Vec2(0.68, 0.32),
                green: Vec2(0.265, 0.69),
                blue: Vec2(0.15, 0.06),
                white: Vec2(0.3127, 0.329),
            });
        let mut file = Cursor::new(Vec::new());
        image.write().to_buffered(&mut file).unwrap();
        file.into_inner()
    };
    // Each space's red in Rec.709, from the published matrices.
    let (p3, ap1) = (Vec3::new(1.22494, -0.04206, -0.01964), Vec3::new(1.70505, -0.13026, -0.024));
    let (options, adobe) = (ReadOptions::default(), Vec3::X * 1.39836);
    for (id, light) in [
        ("lin_ap1_scene", ap1 * 0.5),
        ("ocio:ACEScg", ap1 * 0.5),
        ("g22_ap1_scene", ap1 * 0.5f32.powf(2.2)),
        ("g18_rec709_scene", Vec3::X * 0.5f32.powf(1.8)),
        ("g24_rec709_display", Vec3::X * 0.5f32.powf(2.4)),
        ("srgb_p3d65_scene", p3 * 0.214_041),
        ("lin_adobergb_scene", adobe * 0.5),
        ("g22_adobergb_scene", adobe * 0.5f32.powf(563.0 / 256.0)),
        ("unknown", p3 * 0.5),
        ("studio:our_own", p3 * 0.5),
    ] {
        assert_light(&exr(id, true), &options, light, 1e-4);
    }
    for (id, has_chromaticities) in [
        ("studio:our_own", false),
        ("ocio:acescct_ap1_scene", true),
        ("ocio:arrilogc4_awg4_scene", true),
    ] {
        assert_refused(&exr(id, has_chromaticities), &options, &[id, "--color-space"]);
        assert_light(&exr(id, has_chromaticities), &in_space("acescg"), ap1 * 0.5, 1e-4);
    }
    Ok(())
}

fn profiles_are_followed_or_refused() -> Outcome {
    let png = |profile: Vec<u8>| {
        flat([0.214_041; 3]).png(true, |info| info.icc_profile = Some(profile.into()))
    };
    let mut display = ColorProfile::new_srgb();
    [display.red_trc, display.green_trc, display.blue_trc] =
        [1.0, 2.0, 3.0].map(|gamma| Some(curve_from_gamma(gamma)));
    assert_light(
        &png(display.encode().unwrap()),
        &ReadOptions::default(),
        [0.5, 0.25, 0.125],
        1e-3,
    );
    display.red_trc = None;
    assert_refused(
        &png(display.encode().unwrap()),
        &ReadOptions::default(),
        &["ICC", "--color-space"],
    );
    Ok(())
}

fn floats_under_a_curve_are_linear_only_above_white() -> Outcome {
    let tiff = |value: f32, profile: ColorProfile| {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        let mut image = encoder.new_image::<colortype::RGB32Float>(2, 1).unwrap();
        image.encoder().write_tag(Tag::IccProfile, &profile.encode().unwrap()[..]).unwrap();
        image.write_data(&[value; 6]).unwrap();
        file.into_inner()
    };
    let options = ReadOptions::default();
    assert_light(&tiff(3.0, ColorProfile::new_srgb()), &options, [3.0; 3], 1e-5);
    for (profile, curved, linear, light) in [
        (ColorProfile::new_display_p3(), "display-p3", "linear-p3", 0.214_041),
        (ColorProfile::new_pro_photo_rgb(), "as-stated", "linear-as-stated", 0.5f32.powf(1.8)),
    ] {
        let file = tiff(0.5, profile);
        assert_refused(
            &file,
            &options,
            &[&format!("--color-space {curved} "), &format!("--color-space {linear} ")],
        );
        assert_light(&file, &in_space(curved), [light; 3], 1e-3);
        assert_light(&file, &in_space(linear), [0.5; 3], 1e-3);
    }
    Ok(())
}

fn apple_gain_maps_old_and_new() -> Outcome {
    let gain_map = |headroom: &str| {
        let attributes = format!(
            "xmlns:g='http://ns.apple.com/HDRGainMap/1.0/' g:HDRGainMapVersion='65536' {headroom}"
        );
        Picture { width: 8, texels: vec![[1.0; 3]; 32] }
            .jpeg_with(&[(0xe1, &xmp_segment(&attributes, ""))])
    };
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    // Tags 33 and 48 are 1.5 and 1, which Apple's formula makes two stops.
    let note = [
        &b"Apple iOS\0\0\x01MM\0\x02"[..],
        &words(&[33 << 16 | 10, 1, 44, 48 << 16 | 10, 1, 52, 0, 3, 2, 1, 1]),
    ];
    let directory = |entry: [u32; 3]| [&[0, 1][..], &words(&entry), &[0; 4]].concat();
    let directories = [directory([0x8769 << 16 | 4, 1, 26]), directory([0x927c << 16 | 7, 60, 44])];
    let exif = [&b"Exif\0\0MM\0*\0\0\0\x08"[..], &directories.concat(), &note.concat()].concat();

    let (grey, options) = (flat([0.214_041; 3]), ReadOptions::default());
    let depth_map = flat([0.0; 3]).jpeg();
    let new = [grey.jpeg(), depth_map.clone(), gain_map("g:HDRGainMapHeadroom='7.5'")].concat();
    assert_light(&new, &options, [7.5 * 0.214_041; 3], 0.01);
    assert_refused(&new[..new.len() - 9], &options, &["truncated"]);
    assert_light(
        &[grey.jpeg_with(&[(0xe1, &exif)]), gain_map("")].concat(),
        &options,
        [4.0 * 0.214_041; 3],
        0.01,
    );
    let stripped = bake(&[grey.jpeg(), gain_map("")].concat(), &options).unwrap();
    assert!(stripped.report.warnings[0].to_string().contains("headroom"));
    let indexed = grey.jpeg_with(&[(0xe1, &exif), (0xe2, b"MPF\0")]);
    assert_refused(&indexed, &options, &["truncated"]);
    assert_refused(&[&indexed, &gain_map("")[..9]].concat(), &options, &["truncated"]);
    // Other things that follow a picture, whole or not, are no concern.
    assert_light(&[grey.jpeg(), depth_map[..200].into()].concat(), &options, [0.214_041; 3], 0.01);
    Ok(())
}

fn unmarked_8_bit_textures_need_their_colour_space() -> Outcome {
    let texture = Texture::new(Texel::Srgb8, (32, 16), 1, 1, &flat([0.2; 3]).texels);
    let with_word = |mut file: Vec<u8>, at: usize, word: u32| {
        file[at..at + 4].copy_from_slice(&word.to_le_bytes());
        file
    };
    let (code, options) = ((srgb(0.2) * 255.0).round() / 255.0, ReadOptions::default());
    let unorm_ktx2 = with_word(texture.ktx2(false, 1), 12, 37);
    let unspecified = with_word(unorm_ktx2.clone(), 116, 0x0101);
    for file in [
        with_word(texture.dds(false), 128, 28),
        with_word(texture.ktx1(false, ""), 28, 0x8058),
        unspecified,
    ] {
        assert_refused(&file, &options, &["--color-space srgb", "--color-space linear-rec709"]);
        assert_light(&file, &in_space("srgb"), [0.2; 3], 0.01);
        assert_light(&file, &in_space("linear-rec709"), [code; 3], 1e-5);
    }
    assert_light(&unorm_ktx2, &options, [0.2; 3], 0.01);
    assert_light(&with_word(unorm_ktx2, 116, 0x01_0101), &options, [code; 3], 1e-5);
    Ok(())
}

fn swizzles_are_applied() -> Outcome {
    for texel in Texel::ALL {
        let plain =
            Texture::new(texel, (32, 16), 1, 1, &flat([0.5, 0.125, 1.0]).texels).ktx2(false, 1);
        let swizzled = |letters: &str| {
            let mut file =
                [&plain[..], &[16, 0, 0, 0], b"KTXswizzle\0", letters.as_bytes(), b"\0"].concat();
            file[56..64].copy_from_slice(&[plain.len() as u32, 20].map(u32::to_le_bytes).concat());
            file
        };
        let alpha = match texel {
            Texel::Srgb8 => srgb(0.25),
            Texel::Half | Texel::Float => 0.25,
            _ => 1.0,
        };
        for (letters, light) in
            [("bgra", [1.0, 0.125, 0.5]), ("ggg1", [0.125; 3]), ("0a1r", [0.0, alpha, 1.0])]
        {
            assert_light(&swizzled(letters), &ReadOptions::default(), light, 0.02);
        }
        assert_refused(&swizzled("rgbx"), &ReadOptions::default(), &["KTXswizzle"]);
    }
    Ok(())
}

fn a_tiffs_extra_channels_change_nothing() -> Outcome {
    let (oiiotool, scratch) = (support::program("oiiotool")?, Scratch::new());
    let picture = samples::panorama(64);
    scratch.write("codes.png", picture.png(true, |_| {}));
    scratch.write("linear.exr", picture.exr(false));
    for (input, depth) in [("codes.png", "uint8"), ("codes.png", "uint16"), ("linear.exr", "float")]
    {
        for channels in ["R,G,B,mask=R", "R,G,B,mask=G,depth=B", "R,G,B,A=1.0,mask=R"] {
            for more in [
                "--compression lzw",
                "--tile 48 48",
                "--planarconfig separate",
                "--compression none",
            ] {
                let line = format!("{input} --ch {channels} -d {depth} {more} -o out.tif");
                let mut command = std::process::Command::new(&oiiotool);
                Ran::expect(command.args(line.split(' ')).current_dir(scratch.path("")), 0);
                assert_is_the_scene(
                    bake(&scratch.read("out.tif"), &ReadOptions::default()),
                    7e-4,
                    &line,
                );
            }
        }
    }
    Ok(())
}

fn a_tiffs_exif_can_state_adobe_rgb() -> Outcome {
    for (index, red) in [("R03", 1.39836), ("R98", 1.0)] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap();
        let mut fields = encoder.extra_directory().unwrap();
        fields.write_tag(Tag::Unknown(1), index).unwrap();
        let interoperability = fields.finish_with_offsets().unwrap().offset;
        let mut fields = encoder.extra_directory().unwrap();
        fields.write_tag(Tag::Unknown(0xa001), 0xffff_u16).unwrap();
        fields.write_tag(Tag::Unknown(0xa005), interoperability).unwrap();
        let exif = fields.finish_with_offsets().unwrap().offset;
        let mut image = encoder.new_image::<colortype::RGB8>(8, 4).unwrap();
        image.encoder().write_tag(Tag::ExifDirectory, exif).unwrap();
        image.write_data(&[255, 0, 0].repeat(32)).unwrap();
        assert_light(file.get_ref(), &ReadOptions::default(), Vec3::X * red, 1e-4);
    }
    Ok(())
}
