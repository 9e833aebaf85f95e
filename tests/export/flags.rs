//! The flags for numbers and light, through the real binary.

use std::fs;

use shbake::glam::DVec3;
use shbake::write::{Engine, Format};
use shbake::{Layout, Lighting};

use super::harmonics::euler;
use super::reference::*;
use super::ringing::grid_range;
use super::sky::{Studio, lobes, with_sun};
use crate::support::scene::Grid;
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        rotating_the_coefficients_equals_baking_the_rotated_map,
        a_stored_file_exports_as_its_image_does,
        every_format_carries_the_sun,
        deringing_mends_every_real_map,
    ]
}

fn rotating_the_coefficients_equals_baking_the_rotated_map() -> Outcome {
    let (studio, grid) = (Studio::new(), Grid::new(Layout::Panorama, 1024, 512));
    let back = euler([-70.0, 25.0, 130.0]).transpose();
    studio.paint("sky.exr", grid, lobes);
    studio.paint("turned.exr", grid, |d| lobes(back * d));
    let [rotated, baked] = ["sky.exr --rotate -70,25,130", "turned.exr"]
        .map(|line| json_rows(&studio.export(&format!("{line} --bands 8"))["coefficients"]));
    assert_eq!(rotated.len(), 64);
    assert_close(&rotated, &baked, 2e-5, "eight bands");
    Ok(())
}

fn a_stored_file_exports_as_its_image_does() -> Outcome {
    let studio = Studio::new();
    for grid in [Grid::new(Layout::Panorama, 256, 128), Grid::new(Layout::Cross, 256, 192)] {
        studio.paint("sky.exr", grid, with_sun);
        for (engine, stored_for) in Engine::ALL.iter().zip(Engine::ALL.iter().cycle().skip(1)) {
            studio.shbake(&format!(
                "sky.exr --extract-sun --device cpu --for {stored_for} -o sky.sh9"
            ));
            let [direct, stored] = ["sky.exr --extract-sun", "sky.sh9"]
                .map(|input| studio.export(&format!("{input} --for {engine}")));
            let [actual, expected] =
                [&stored, &direct].map(|json| json_rows(&json["coefficients"]));
            assert_close(&actual, &expected, 1e-6, engine.name());
            assert!(direct["sun"].is_object());
            assert_eq!(stored["sun"], direct["sun"]);
        }
    }
    Ok(())
}

fn every_format_carries_the_sun() -> Outcome {
    let studio = Studio::new();
    studio.paint("sky.exr", Grid::new(Layout::Panorama, 256, 128), with_sun);
    let line = "sky.exr --extract-sun --for unity";
    let sun = &studio.export(line)["sun"];
    let figures: [DVec3; 3] = ["direction", "color", "forward"].map(|key| vector(&sun[key]));
    for format in Format::ALL {
        let text = studio.shbake(&format!("{line} --device cpu --format {format}"));
        let words = text.split(|c: char| !(c.is_ascii_digit() || ".-".contains(c)));
        let printed = Vec::from_iter(words.filter_map(|word| word.parse::<f64>().ok()));
        for figure in figures {
            let is_figure = |three: &[f64]| DVec3::from_slice(three).abs_diff_eq(figure, 1e-6);
            assert!(printed.windows(3).any(is_figure), "{format} lacks {figure}:\n{text}");
        }
    }
    Ok(())
}

fn deringing_mends_every_real_map() -> Outcome {
    let (corpus, studio) = (support::corpus()?, Studio::new());
    let expected: serde_json::Map<_, _> =
        serde_json::from_slice(&fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    let maps =
        expected.iter().map(|(name, entry)| (name.as_str(), entry["layout"].as_str().unwrap()));
    let mut mended = 0;
    for (name, layout) in
        maps.chain(["Rec709_YC.exr", "XYZ_YC.exr", "t08.exr"].map(|name| (name, "panorama")))
    {
        for bands in ["3", "8"] {
            let path = corpus.join(name);
            let flags = [path.to_str().unwrap(), "--layout", layout, "--bands", bands];
            let [plain, deringed] =
                [&["-o", "out.sh9"][..], &["-o", "out.sh9", "--dering"]].map(|more| {
                    super::tools::run(
                        crate::support::command::binary(),
                        studio.path(),
                        &[&flags, more].concat(),
                    );
                    let file = fs::read(studio.path().join("out.sh9")).unwrap();
                    Lighting::from_sh9(&file).unwrap().probes.remove(0).sh
                });
            assert!(grid_range(&deringed).0.min_element() >= 0.0, "{name}, {bands} bands");
            let (lowest, highest) = grid_range(&plain);
            assert!(deringed == plain || (lowest / highest).min_element() < 1e-3, "{name}");
            mended += usize::from(lowest.min_element() < 0.0);
        }
    }
    println!("{mended} bakes went negative");
    assert!(mended > 0);
    Ok(())
}
