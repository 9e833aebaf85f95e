//! However a map is stored, it gives the same light on every back end.

use std::fs::File;

use shbake::glam::DVec3;
use shbake::{Environment, ErrorKind, Layout, ReadOptions};

use super::containers::{Texel, Texture};
use super::images::Picture;
use super::samples::{self, Sample, bake};
use crate::support::backends::{Way, each_way, every_way};
use crate::support::command::{Ran, Scratch, coefficients};
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::{Outcome, Trial, maps, program, reference, trials};

/// Painting at the centres of texels changes the scene by up to this much, with faces of 32.
pub const SAMPLING: f64 = 5e-4;

pub fn all() -> Vec<Trial> {
    let mut trials = trials![
        shapes_tell_layouts,
        the_content_tells_the_format,
        files_from_openimageio,
        one_layer_of_an_array_is_chosen_by_number,
        a_ktx_map_can_be_stored_bottom_up,
        negative_bc6h_is_kept,
    ];
    trials.extend(each_way(
        "read::same_light::in_every_layout_and_format",
        in_every_layout_and_format,
    ));
    trials
        .extend(each_way("read::same_light::with_junk_outside_the_map", with_junk_outside_the_map));
    trials.extend(each_way(
        "read::same_light::from_each_texel_of_a_2x2_cube",
        from_each_texel_of_a_2x2_cube,
    ));
    trials.extend(every_way![each_probe_of_a_large_array_is_its_own]);
    trials
}

fn in_every_layout_and_format(way: Way) -> Outcome {
    static SAMPLES: std::sync::LazyLock<Vec<Sample>> = std::sync::LazyLock::new(|| {
        let images = samples::grids(32).into_iter().flat_map(samples::images);
        images.chain(samples::textures(32, 1)).chain(samples::textures(32, 6)).collect()
    });
    for sample in SAMPLES.iter() {
        let name = &sample.name;
        let opened = Environment::from_bytes(&sample.file, &sample.options());
        let environment = opened.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(environment.shape().layout, sample.layout, "{name}");
        let baked = way.bake(&environment, 3);
        assert_eq!(baked.report.warnings, [], "{name}");
        assert_close(&rows(baked.sh()), &scene::coefficients(), SAMPLING + sample.rounding, name);
    }
    Ok(())
}

fn with_junk_outside_the_map(way: Way) -> Outcome {
    let has_unused = |grid: &Grid| grid.centre(0, 0).is_none();
    let grids = Vec::from_iter(samples::grids(9).into_iter().filter(has_unused));
    assert_eq!(grids.len(), 4);
    for grid in grids {
        let mut options = ReadOptions::default();
        (options.layout, options.strict) = (Some(grid.layout), true);
        let light =
            |file: Vec<u8>| way.bake(&Environment::from_bytes(file, &options).unwrap(), 3).lighting;
        let with = |unused| samples::picture(grid, unused);
        assert_eq!(light(with(1e30).hdr()), light(with(0.0).hdr()), "{grid:?}");
        for junk in [1e30, f32::INFINITY, f32::NAN] {
            assert_eq!(light(with(junk).exr(false)), light(with(0.0).exr(false)), "{grid:?}");
        }
    }
    Ok(())
}

fn from_each_texel_of_a_2x2_cube(way: Way) -> Outcome {
    let color = DVec3::new(1.0, 2.0, 4.0);
    let scratch = Scratch::new();
    for (face, s, t) in (0..24).map(|i| (i / 4, f64::from(i % 2) - 0.5, f64::from(i / 2 % 2) - 0.5))
    {
        let toward = scene::on_face(face, s, t);
        let lamp = |d: DVec3| if d.dot(toward) > 0.999 { color } else { DVec3::ZERO };
        let paint = |grid: Grid| Picture { width: grid.width, texels: grid.paint(lamp, 9.0) };
        let cubes = &samples::grids(2)[1..6];
        let mut files = Vec::from_iter(
            cubes.iter().map(|&grid| paint(grid).exr(grid.layout == Layout::ExrCube)),
        );
        let column = paint(Grid::new(Layout::Strip, 2, 12)).texels;
        let texture = Texture::new(Texel::Half, (2, 2), 6, 2, &column);
        files.extend([texture.dds(true), texture.ktx1(false, ""), texture.ktx2(true, 1)]);
        for (index, texels) in column.chunks(4).enumerate() {
            scratch.write(
                format!("cube/{index}.pfm"),
                Picture { width: 2, texels: texels.into() }.pfm(false),
            );
        }

        let options = ReadOptions::default();
        let opened = files.into_iter().map(|file| Environment::from_bytes(file, &options));
        let basis =
            |(i, p): (usize, f64)| color * p * scene::normalisation(i) * std::f64::consts::PI / 6.0;
        let expected =
            Vec::from_iter(scene::polynomials(toward).into_iter().enumerate().map(basis));
        for cube in opened.chain([Environment::open(scratch.path("cube"), &options)]) {
            let cube = cube.unwrap();
            assert_close(&rows(way.bake(&cube, 3).sh()), &expected, 1e-5, &format!("{cube:?}"));
        }
    }
    Ok(())
}

fn shapes_tell_layouts() -> Outcome {
    let open = |width: u32, height: u32, layout| {
        let mut options = ReadOptions::default();
        options.layout = layout;
        let file = Picture { width, texels: vec![[1.0; 3]; (width * height) as usize] }.pfm(false);
        Environment::from_bytes(file, &options).map(|map| map.shape().layout)
    };
    for (width, height) in [(2, 1), (129, 64), (126, 64), (128, 66), (128, 63)] {
        assert_eq!(open(width, height, None).unwrap(), Layout::Panorama);
    }
    let square = open(64, 64, None).unwrap_err();
    assert_eq!(square.kind(), ErrorKind::Ambiguous);
    assert!(
        square
            .worded(crate::support::as_flag)
            .contains("--layout angular, mirror-ball, octahedral"),
        "{square}"
    );
    assert_eq!(open(160, 90, None).unwrap_err().kind(), ErrorKind::Layout);
    assert_eq!(open(160, 90, Some(Layout::Panorama)).unwrap(), Layout::Panorama);
    let may_be_stretched = [Layout::Panorama, Layout::Dome, Layout::OverUnder];
    for &layout in Layout::ALL.iter().filter(|layout| !may_be_stretched.contains(layout)) {
        assert_eq!(open(128, 64, Some(layout)).unwrap_err().kind(), ErrorKind::Layout, "{layout}");
    }
    Ok(())
}

fn the_content_tells_the_format() -> Outcome {
    let scratch = Scratch::new();
    let textures = samples::textures(8, 1).into_iter().take(6);
    for sample in samples::images(samples::grids(8)[0]).into_iter().step_by(2).chain(textures) {
        scratch.write("wrong.exr", &sample.file);
        let expected = rows(bake(&sample.file, &sample.options()).unwrap().sh());
        let mut piped = scratch.command(&["-", "--format=json"]);
        piped.stdin(File::open(scratch.path("wrong.exr")).unwrap());
        for ran in [scratch.run(&["wrong.exr", "--format=json"]), Ran::expect(&mut piped, 0)] {
            assert_close(&coefficients(&ran.json()), &expected, 1e-7, &sample.name);
        }
    }
    Ok(())
}

/// What the crates' own encoders cannot write.
fn files_from_openimageio() -> Outcome {
    let oiiotool = program("oiiotool")?;
    let scratch = Scratch::new();
    let mut encoded = samples::panorama(70);
    scratch.write("linear.pfm", encoded.pfm(false));
    encoded.texels.as_flattened_mut().iter_mut().for_each(|v| *v = super::containers::srgb(*v));
    scratch.write("srgb.pfm", encoded.pfm(false));
    let cases = [
        ("linear.pfm -d float --tile 32 16 --compression zip", "tif", 0.0),
        ("linear.pfm -d float --planarconfig separate --compression lzw", "tif", 0.0),
        ("linear.pfm -d half --attrib tiff:half 1 --attrib tiff:bigtiff 1", "tif", 1e-4),
        ("linear.pfm --ch R,G,B,A=1 -d float --compression packbits", "tif", 0.0),
        ("linear.pfm --rotate270 --orientation 6 -d float --compression none", "tif", 0.0),
        ("linear.pfm --flop --orientation 2 -d float", "tif", 0.0),
        ("srgb.pfm -d uint16 --tile 16 16 --planarconfig separate", "tif", 1e-5),
        ("srgb.pfm -d uint8", "tif", 2e-4),
        ("srgb.pfm --ch R,G,B,A=1 -d uint16 --iscolorspace sRGB", "png", 1e-5),
        ("srgb.pfm --attrib jpeg:progressive 1 --compression jpeg:98", "jpg", 3e-3),
        ("srgb.pfm --rotate90 --orientation 8 --compression jpeg:98", "jpg", 3e-3),
        // OpenImageIO rounds mantissas down.
        ("linear.pfm", "hdr", 4e-3),
    ];
    for (index, (arguments, extension, rounding)) in cases.into_iter().enumerate() {
        let name = format!("{index}.{extension}");
        let mut command = std::process::Command::new(&oiiotool);
        command.current_dir(scratch.path("")).args(arguments.split(' ')).args(["-o", &name]);
        Ran::expect(&mut command, 0);
        let baked = bake(&scratch.read(&name), &ReadOptions::default());
        let baked = baked.unwrap_or_else(|error| panic!("{arguments}: {error}"));
        assert_close(&rows(baked.sh()), &scene::coefficients(), SAMPLING + rounding, arguments);
    }
    Ok(())
}

fn one_layer_of_an_array_is_chosen_by_number() -> Outcome {
    let cube = samples::picture(Grid::new(Layout::Strip, 32, 192), 0.0).texels;
    let brighter = Vec::from_iter(cube.iter().map(|texel| texel.map(|value| 2.0 * value)));
    let array = Texture::new(Texel::Float, (32, 32), 6, 3, &[brighter, cube].concat());
    for file in [array.dds(false), array.ktx1(false, ""), array.ktx2(false, 1), array.ktx2(true, 1)]
    {
        let mut options = ReadOptions::default();
        let probes = bake(&file, &options).unwrap().lighting.probes;
        assert_close(&rows(&(&probes[0].sh * 0.5)), &scene::coefficients(), SAMPLING, "layer 0");
        assert_close(&rows(&probes[1].sh), &scene::coefficients(), SAMPLING, "layer 1");
        options.layer = Some("1".into());
        assert_eq!(bake(&file, &options).unwrap().lighting.probes, probes[1..]);
        options.layer = Some("2".into());
        assert!(bake(&file, &options).unwrap_err().to_string().contains("from 0 to 1"));
    }
    Ok(())
}

fn a_ktx_map_can_be_stored_bottom_up() -> Outcome {
    let flipped = Vec::from_iter(samples::panorama(64).texels.chunks(128).rev().flatten().copied());
    let file = Texture::new(Texel::Float, (128, 64), 1, 1, &flipped).ktx1(false, "S=r,T=u");
    let baked = bake(&file, &ReadOptions::default()).unwrap();
    assert_close(&rows(baked.sh()), &scene::coefficients(), SAMPLING, "T=u");
    Ok(())
}

fn negative_bc6h_is_kept() -> Outcome {
    let file = Texture::new(Texel::SignedBc6h, (4, 4), 6, 1, &[[-3.0, 1.0, 512.0]; 96]).dds(false);
    let light = bake(&file, &ReadOptions::default()).unwrap().sh().radiance([0.0, 1.0, 0.0]);
    assert!(light.abs_diff_eq([-3.0, 1.0, 512.0].into(), 1e-2), "{light}");
    Ok(())
}

/// More rows than the GPU takes at once, with probes among them that have to be read again.
fn each_probe_of_a_large_array_is_its_own(way: Way) -> Outcome {
    const TEXELS: usize = 6 * 8 * 8;
    let mut meant = maps::noise(700 * TEXELS as u32, 3);
    meant[300 * TEXELS..][..TEXELS].iter_mut().flatten().for_each(|value| *value *= 1e-30);
    let mut stored = meant.clone();
    for probe in [0, 17, 699] {
        meant[probe * TEXELS..][..TEXELS].fill([2.0; 3]);
        stored[probe * TEXELS..][..TEXELS].fill([2.0; 3]);
        stored[probe * TEXELS + 99] = [f32::NAN; 3];
    }
    let file = Texture::new(Texel::Float, (8, 8), 6, 1, &stored).dds(false);
    let array = Environment::from_bytes(file, &ReadOptions::default()).unwrap();
    for bands in [3, 4] {
        let probes = way.bake(&array, bands).lighting.probes;
        assert_eq!(probes.len(), 700);
        for (index, probe) in
            probes.iter().enumerate().filter(|(index, _)| bands == 3 || index % 50 == 0)
        {
            let expected =
                reference::project(Layout::Strip, 8, &meant[index * TEXELS..][..TEXELS], bands);
            assert_close(&rows(&probe.sh), &expected, 1e-5, &format!("probe {index}"));
        }
    }
    Ok(())
}
