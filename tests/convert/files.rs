//! The command, and its files as other decoders read them.

use std::io::Cursor;

use exr::prelude::{FlatSamples, read_all_flat_layers_from_file};
use shbake::glam::Vec3;
use shbake::write::{MapFormat, Output, Replace};
use shbake::{Baker, ConvertOptions, Environment, Layout, Pixels, ReadOptions};

use crate::support::backends::{Way, both_devices};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::maps::{floats, noise};
use crate::support::scene::{self, Grid};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    let in_parts = both_devices![a_result_made_in_parts_is_the_same];
    let others = trials![
        every_layout_and_format_bakes_to_the_same_light,
        streamed_files_are_those_of_whole_images,
        faces_are_named_after_the_output,
        radiance_files_hold_the_nearest_values,
        exr_files_keep_floats_and_halves,
        colours_become_rec709,
        wrong_calls_write_nothing,
        real_maps_keep_their_light,
    ];
    support::joined([in_parts, others])
}

fn copy_of(map: &Environment<'_>) -> shbake::Image {
    let options = ConvertOptions::new(Layout::Panorama);
    Baker::default().convert(map, &options).unwrap().images.remove(0)
}

fn with_scene() -> Scratch {
    let texels = Grid::new(Layout::Panorama, 256, 128).paint(scene::radiance, 0.0);
    let scratch = Scratch::new();
    scratch.write("scene.exr", copy_of(&floats(Layout::Panorama, 256, &texels)).to_exr().unwrap());
    scratch
}

fn every_layout_and_format_bakes_to_the_same_light() -> Outcome {
    let scratch = with_scene();
    let cases = [
        ("-o a.hdr --to latlong --size 100", "a.hdr", ("panorama", 100, 50)),
        ("-o b.EXR --to cross", "b.EXR", ("cross", 256, 192)),
        ("-o c.hdr --to cross --vertical --size 40", "c.hdr", ("cross", 120, 160)),
        ("-o d.exr --to strip --size 40", "d.exr", ("strip", 240, 40)),
        ("-o e --format hdr --to strip --vertical", "e", ("strip", 64, 384)),
        ("-o f.exr --to octahedral", "f.exr --layout octahedral", ("octahedral", 128, 128)),
        ("-o g --to faces --device cpu", "g", ("faces", 64, 64)),
        (
            "-o h.exr --to panorama --rotate -70 --exposure 2",
            "h.exr --rotate 70 --exposure -2",
            ("panorama", 256, 128),
        ),
    ];
    for (convert, bake, (layout, width, height)) in cases {
        assert_eq!(scratch.run(&words(&format!("convert scene.exr {convert}"))).stderr, "");
        let ran = scratch.run(&words(&format!("{bake} --format json")));
        assert_eq!(ran.stderr, "");
        let source = serde_json::json!({"layout": layout, "width": width, "height": height});
        assert_eq!(ran.json()["source"], source);
        scene::assert_close(&coefficients(&ran.json()), &scene::coefficients(), 5e-4, convert);
    }
    let piped = scratch.run(&words("convert scene.exr -o - --format hdr --to panorama --size 100"));
    assert!(piped.stdout == scratch.read("a.hdr"));
    Ok(())
}

/// Halves that overflow take a second stream, and negative light takes floats.
fn streamed_files_are_those_of_whole_images() -> Outcome {
    let scratch = Scratch::new();
    for (exposure, dent) in [(0.0, 0.5), (10.0, 0.5), (0.0, -40.0)] {
        let mut texels = noise(300 * 150, 3);
        texels[20_000..20_010].fill([dent; 3]);
        let halves = Vec::from_iter(
            texels.as_flattened().iter().map(|&value| half::f16::from_f32(value).to_bits()),
        );
        let map =
            Environment::from_pixels(Pixels::rgb_f16(300, 150, &halves), &ReadOptions::default())
                .unwrap();
        for (layout, vertical) in
            [(Layout::Cross, true), (Layout::Strip, false), (Layout::Octahedral, false)]
        {
            let mut options = ConvertOptions::new(layout);
            (options.exposure, options.vertical) = (exposure, vertical);
            let whole = Way::Cpu.baker().convert(&map, &options).unwrap().images.remove(0);
            for (format, bytes) in [
                (MapFormat::Radiance, whole.to_radiance()),
                (MapFormat::Exr, whole.to_exr().unwrap()),
            ] {
                let outputs = [Output::prepare(scratch.path("out"), Replace::Anything).unwrap()];
                Way::Cpu
                    .baker()
                    .convert_to_files(&map, &options, format, &outputs)
                    .unwrap()
                    .write()
                    .unwrap();
                assert!(
                    scratch.read("out") == bytes,
                    "{layout} as {format:?} at {exposure} with {dent}"
                );
            }
        }
    }
    Ok(())
}

/// Its floats take 220 MiB, so the map is read twice.
fn a_result_made_in_parts_is_the_same(way: Way) -> Outcome {
    let (scratch, texels) =
        (Scratch::new(), Grid::new(Layout::Panorama, 3700, 1850).paint(scene::radiance, 0.0));
    let (map, mut options) =
        (floats(Layout::Panorama, 3700, &texels), ConvertOptions::new(Layout::Cross));
    (options.size, options.vertical) = (Some(1790), true);
    let outputs = [Output::prepare(scratch.path("out.exr"), Replace::Exr).unwrap()];
    way.baker()
        .convert_to_files(&map, &options, MapFormat::Exr, &outputs)
        .unwrap()
        .write()
        .unwrap();
    assert!(
        scratch.read("out.exr")
            == way.baker().convert(&map, &options).unwrap().images[0].to_exr().unwrap()
    );
    Ok(())
}

fn faces_are_named_after_the_output() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("convert sky.hdr --to faces -o one/sky.v2.hdr --depfile sky.d"));
    scratch.run(&words("convert sky.hdr --to faces -o two.d/ --format hdr"));
    let names = ["nx", "ny", "nz", "px", "py", "pz"];
    assert_eq!(scratch.list("one"), names.map(|face| format!("sky.v2_{face}.hdr")));
    assert_eq!(scratch.list("two.d"), names.map(|face| format!("{face}.hdr")));
    assert!(scratch.read("sky.d").ends_with(b"one/sky.v2_nz.hdr: \\\n  sky.hdr\n"));
    scratch.fail(&words("convert two.d --to faces -o two.d --format hdr"), 2, &["also an input"]);
    Ok(())
}

fn radiance_files_hold_the_nearest_values() -> Outcome {
    for width in [6, 300] {
        let mut texels = noise(width * width / 2, 1);
        texels[..4].copy_from_slice(&[[0.0; 3], [0.999, 0.5, 0.0], [1e38, 0.0, 0.0], [1e-30; 3]]);
        texels[width as usize..width as usize * 2].fill([0.3, 0.2, 0.1]);
        let file = copy_of(&floats(Layout::Panorama, width, &texels)).to_radiance();
        let decoder = image::codecs::hdr::HdrDecoder::new(Cursor::new(file)).unwrap();
        let decoded = image::DynamicImage::from_decoder(decoder).unwrap().into_rgb32f();
        assert_eq!(decoded.dimensions(), (width, width / 2));
        for (actual, expected) in decoded.pixels().zip(texels) {
            let half_step = Vec3::from(expected).max_element() / 255.0;
            let is_close = Vec3::from(actual.0).abs_diff_eq(expected.into(), half_step);
            assert!(is_close, "{actual:?} {expected:?}");
        }
    }
    Ok(())
}

fn exr_files_keep_floats_and_halves() -> Outcome {
    let scratch = Scratch::new();
    let texels = noise(70 * 35, 2);
    let halves = texels.as_flattened().iter().map(|&value| half::f16::from_f32(value).to_bits());
    let halves: Vec<_> = halves.collect();
    let halved = Pixels::rgb_f16(70, 35, &halves);
    let halved = Environment::from_pixels(halved, &ReadOptions::default()).unwrap();
    scratch.write("float.exr", copy_of(&floats(Layout::Panorama, 70, &texels)).to_exr().unwrap());
    scratch.write("half.exr", copy_of(&halved).to_exr().unwrap());
    scratch.run(&words("convert half.exr --to panorama --exposure 20 -o bright.exr"));

    let red = |name: &str| {
        let mut image = read_all_flat_layers_from_file(scratch.path(name)).unwrap();
        let channel = image.layer_data.remove(0).channel_data.list.remove(2);
        assert!(channel.name.eq("R"));
        channel.sample_data
    };
    let halves = || halves.iter().step_by(3).map(|&bits| half::f16::from_bits(bits));
    assert!(red("float.exr") == FlatSamples::F32(texels.iter().map(|texel| texel[0]).collect()));
    assert!(red("half.exr") == FlatSamples::F16(halves().collect()));
    let brightened = halves().map(|value| value.to_f32() * 1048576.0);
    assert!(red("bright.exr") == FlatSamples::F32(brightened.collect()));
    Ok(())
}

fn colours_become_rec709() -> Outcome {
    let scratch = with_scene();
    scratch.run(&words("convert scene.exr --color-space linear-p3 --to cross -o p3.exr"));
    let [before, after] = ["scene.exr --color-space linear-p3", "p3.exr"]
        .map(|input| coefficients(&scratch.run(&words(&format!("{input} --format json"))).json()));
    scene::assert_close(&after, &before, 5e-4, "P3");
    Ok(())
}

fn wrong_calls_write_nothing() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr -o sky.sh9"));
    scratch.write("cut.hdr", &scratch.read("sky.hdr")[..5000]);
    for (line, status, cause) in [
        ("sky.hdr --to cross -o a.tga", 2, "use .exr or .hdr"),
        ("sky.hdr --to angular -o a.exr", 2, "octahedral"),
        ("sky.hdr --to cross --size 0 -o a.exr", 2, "from 1 to 16384"),
        ("sky.hdr --to panorama --size 70000 -o a.exr", 2, "from 2 to 65536"),
        ("sky.hdr --to panorama --vertical -o a.exr", 2, "--vertical"),
        ("sky.hdr --to cross --exposure nan -o a.exr", 2, "finite"),
        ("sky.hdr --to cross --exposure 200 -o a.exr", 1, "lower --exposure"),
        ("sky.hdr --to faces -o -", 2, "needs files"),
        ("sky.sh9 --to cross -o a.exr", 2, "no texels"),
        ("sky.hdr --to cross -o sky.hdr", 2, "also an input"),
        ("cut.hdr --to faces -o faces", 1, "truncated"),
    ] {
        scratch.fail(&words(&format!("convert {line}")), status, &[cause]);
    }
    Ok(())
}

fn real_maps_keep_their_light() -> Outcome {
    let corpus = support::corpus()?;
    let expected: serde_json::Map<_, _> =
        serde_json::from_slice(&std::fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    let scratch = Scratch::new();
    for ((name, entry), to) in expected.iter().zip(["cross", "panorama"].into_iter().cycle()) {
        let path = corpus.join(name);
        let size = if to == "cross" { "128" } else { "512" };
        let layout = entry["layout"].as_str().unwrap();
        let input = ["convert", path.to_str().unwrap(), "--layout", layout];
        scratch.run(&[&input[..], &["--to", to, "--size", size, "-o", "out.exr"]].concat());
        let actual = coefficients(&scratch.run(&words("out.exr --format json")).json());
        let reference = coefficients(entry);
        scene::assert_close(&actual[..1], &reference[..1], 0.005, name);
        // A sun moves by up to half a texel, which is 0.35°.
        scene::assert_close(&actual, &reference, 0.025, name);
    }
    Ok(())
}
