//! Other sizes, channel orders and containers of the kinds of file in `cases`.

use shbake::glam::DVec3;
use shbake::{ColorSpace, Decode, Layout, ReadOptions, WarningKind};
use tiff::encoder::{TiffEncoder, colortype};

use super::containers::{Texel, Texture};
use super::images::{self, Picture};
use super::samples::{self, assert_is_the_scene, assert_refused, bake};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::{Outcome, Trial, trials};

/// What texels of the sizes used here change the scene's coefficients by.
pub const SAMPLING: f64 = 1e-3;

pub fn all() -> Vec<Trial> {
    trials![
        sheets_of_an_odd_size,
        domes_and_stereo_pairs_are_halves,
        a_larger_atlas_has_a_wider_border,
        typeless_dds_and_untyped_ktx,
        ten_bits_in_either_order,
        an_array_may_count_its_faces,
        tiff_of_doubles,
        its_own_json_reads_as_its_sh9,
    ]
}

fn laid_out(layout: Layout) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.layout = Some(layout);
    options
}

pub fn cube(size: u32) -> Vec<[f32; 3]> {
    samples::picture(Grid::new(Layout::Strip, size, 6 * size), 0.0).texels
}

fn with_word(mut file: Vec<u8>, at: usize, word: u32) -> Vec<u8> {
    file[at..at + 4].copy_from_slice(&word.to_le_bytes());
    file
}

fn sheets_of_an_odd_size() -> Outcome {
    let (size, faces) = (33, cube(33));
    for (layout, columns, order) in [
        (Layout::Sheet, 3, [0, 1, 2, 3, 4, 5]),
        (Layout::Sheet, 2, [0, 1, 2, 3, 4, 5]),
        (Layout::BlenderSheet, 3, [1, 5, 0, 3, 2, 4]),
    ] {
        let width = columns * size;
        let texel = |index: usize| {
            let (x, y) = (index % width, index / width);
            faces[(order[y / size * columns + x / size] * size + y % size) * size + x % size]
        };
        let file = Picture { width: width as u32, texels: (0..faces.len()).map(texel).collect() }
            .pfm(false);
        assert_is_the_scene(bake(&file, &laid_out(layout)), SAMPLING, layout.name());
        assert_refused(&file, &ReadOptions::default(), &["--layout sheet", layout.name()]);
    }
    Ok(())
}

fn domes_and_stereo_pairs_are_halves() -> Outcome {
    let whole = samples::panorama(66);
    let (sky, ground) = whole.texels.split_at(whole.texels.len() / 2);
    let file = |parts: &[&[[f32; 3]]]| Picture { width: whole.width, texels: parts.concat() }.hdr();
    let over_black = bake(&file(&[sky, &vec![[0.0; 3]; ground.len()]]), &ReadOptions::default());
    let dome = bake(&file(&[sky]), &laid_out(Layout::Dome)).unwrap();
    assert_close(&rows(dome.sh()), &rows(over_black.unwrap().sh()), 1e-6, "dome");

    let pair = file(&[sky, ground, ground, sky]);
    assert_is_the_scene(bake(&pair, &laid_out(Layout::OverUnder)), SAMPLING, "over-under");
    assert_refused(&file(&[sky]), &laid_out(Layout::OverUnder), &["even height"]);
    Ok(())
}

fn a_larger_atlas_has_a_wider_border() -> Outcome {
    let mut options = ReadOptions::default();
    options.decode = Some(Decode::Rgbp);
    // All but the panorama is at RGBP's limit of 64.
    let atlas = |alpha: u8| {
        let is_inside = |index: usize| {
            (2..1022).contains(&(index % 1024)) && (2..510).contains(&(index / 1024))
        };
        let texel = |index| [255, 255, 255, if is_inside(index) { alpha } else { 0 }];
        let codes = Vec::from_iter((0..1 << 20).flat_map(texel));
        bake(&images::png_of(1024, png::ColorType::Rgba, &codes), &options).unwrap()
    };
    let (white, mut expected) = (atlas(255), vec![DVec3::ZERO; 9]);
    expected[0] = DVec3::splat(1.0 / scene::normalisation(0));
    assert_close(&rows(white.sh()), &expected, 1e-5, "atlas");
    assert_eq!(white.report.warnings, []);
    assert_eq!(atlas(0).report.warnings[0].kind(), WarningKind::Clipped);
    Ok(())
}

fn typeless_dds_and_untyped_ktx() -> Outcome {
    let (plain, mut srgb) = (ReadOptions::default(), ReadOptions::default());
    srgb.color_space = Some(ColorSpace::Srgb);
    let texture = |texel| Texture::new(texel, (32, 32), 6, 2, &cube(32));
    for (texel, typeless, options) in
        [(Texel::Float, 1, &plain), (Texel::Half, 9, &plain), (Texel::Srgb8, 27, &srgb)]
    {
        let file = with_word(texture(texel).dds(false), 128, typeless);
        assert_is_the_scene(bake(&file, options), SAMPLING, &format!("DXGI's {typeless}"));
    }
    assert_refused(
        &with_word(texture(Texel::Srgb8).dds(false), 128, 27),
        &plain,
        &["--color-space"],
    );
    for texel in [Texel::Srgb8, Texel::Half, Texel::Float, Texel::R11G11B10, Texel::Rgb9E5] {
        let file = with_word(with_word(texture(texel).ktx1(false, ""), 16, 0), 24, 0);
        assert_is_the_scene(bake(&file, &plain), SAMPLING, &format!("{texel:?} of type 0"));
    }
    Ok(())
}

fn ten_bits_in_either_order() -> Outcome {
    for (format, shifts) in [(64, [0, 10, 20]), (58, [20, 10, 0])] {
        let pack = |rgb: &[f32; 3]| {
            let codes =
                (0..3).map(|channel| ((rgb[channel] * 1023.0).round() as u32) << shifts[channel]);
            (codes.sum::<u32>() | 3 << 30).to_le_bytes()
        };
        let texels = cube(32);
        let images = texels.chunks(32 * 32).map(|face| face.iter().flat_map(pack).collect());
        let texture = Texture {
            images: images.collect(),
            ..Texture::new(Texel::Rgb9E5, (32, 32), 6, 1, &texels)
        };
        let file = with_word(texture.ktx2(true, 1), 12, format);
        assert_is_the_scene(
            bake(&file, &ReadOptions::default()),
            SAMPLING,
            &format!("Vulkan's {format}"),
        );
    }
    Ok(())
}

fn an_array_may_count_its_faces() -> Outcome {
    let array = |cubes| Texture::new(Texel::Half, (8, 8), 6, 3, &cube(8).repeat(cubes)).dds(false);
    for (cubes, stated) in [(2, 12), (6, 6), (6, 36)] {
        let baked = bake(&with_word(array(cubes), 140, stated), &ReadOptions::default()).unwrap();
        assert_eq!(baked.lighting.probes.len(), cubes);
    }
    assert_refused(&with_word(array(2), 140, 6), &ReadOptions::default(), &["truncated"]);
    Ok(())
}

fn tiff_of_doubles() -> Outcome {
    let doubles = Vec::from_iter(
        samples::panorama(64).texels.as_flattened().iter().map(|&value| f64::from(value)),
    );
    let mut file = std::io::Cursor::new(Vec::new());
    TiffEncoder::new(&mut file)
        .unwrap()
        .write_image::<colortype::RGB64Float>(128, 64, &doubles)
        .unwrap();
    assert_is_the_scene(bake(file.get_ref(), &ReadOptions::default()), SAMPLING, "doubles");
    Ok(())
}

fn its_own_json_reads_as_its_sh9() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("one.hdr", samples::panorama(64).hdr());
    scratch
        .write("two.dds", Texture::new(Texel::Half, (8, 8), 6, 1, &cube(8).repeat(2)).dds(false));
    for flags in [
        "one.hdr --bands 5",
        "one.hdr --for babylon",
        "sky.hdr --extract-sun --for unity",
        "two.dds --for godot",
    ] {
        let json = String::from_utf8(scratch.run(&words(&format!("{flags} --format json"))).stdout)
            .unwrap();
        scratch.run(&words(&format!("{flags} -o stored.sh9")));
        let expected = scratch.run(&words("stored.sh9 --format json")).json();
        // As Notepad and PowerShell save it.
        let windows = format!("\u{feff}{}", json.replace('\n', "\r\n"));
        let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for file in [json.as_bytes(), windows.as_bytes(), &wide] {
            scratch.write("stored.json", file);
            assert_eq!(
                scratch.run(&words("stored.json --format json")).json(),
                expected,
                "{flags}"
            );
        }
        scratch.write("cut.json", &json[..json.len() / 2]);
        scratch.fail(&["cut.json"], 1, &["cut.json", "damaged"]);
    }
    scratch.run(&words("one.hdr --for filament -o scene.json"));
    let read_back = scratch.run(&words("scene.json --axes x,y,z --format json")).json();
    assert_close(&coefficients(&read_back), &scene::coefficients(), SAMPLING, "Filament's");
    Ok(())
}
