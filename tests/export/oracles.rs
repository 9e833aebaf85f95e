//! The rows for three.js, Babylon.js and Filament, against what those projects' own code computes.

use std::fs;

use serde_json::json;
use shbake::Layout;
use shbake::glam::DVec3;

use super::reference::*;
use super::sky::{Studio, lobes, with_sun};
use super::tools::{numbers, peer, run};
use crate::support::scene::Grid;
use crate::support::{Outcome, Skip, Trial, program, trials};

pub fn all() -> Vec<Trial> {
    trials![
        three_and_babylon_compute_the_same_rows,
        cmgen_computes_the_same_rows,
        cmgen_chooses_the_same_window,
        cmgen_writes_the_same_syntax,
    ]
}

const CROSS: Grid = Grid::new(Layout::Cross, 4 * 64, 3 * 64);
const PANORAMA: Grid = Grid::new(Layout::Panorama, 512, 256);

/// Peers resample a panorama, so agreement there shows the orientation and little more.
const RESAMPLED: f64 = 3e-2;

#[track_caller]
fn assert_agrees(studio: &Studio, line: &str, theirs: &[DVec3], tolerance: f64) {
    let ours = json_rows(&studio.export(line)["coefficients"]);
    println!("{line}: {:.1e}", difference(&ours, theirs));
    assert_close(&ours, theirs, tolerance, line);
}

fn three_and_babylon_compute_the_same_rows() -> Outcome {
    let studio = Studio::new();
    let panorama = studio.paint("panorama.exr", PANORAMA, lobes);
    studio.paint("cross.exr", CROSS, lobes);
    let column = Grid::new(Layout::Strip, 64, 6 * 64).paint(lobes, 0.0);
    let maps = json!({
        "size": 64,
        "faces": Vec::from_iter(column.as_flattened().chunks(3 * 64 * 64)),
        "panorama": {"width": PANORAMA.width, "height": PANORAMA.height, "rgb": panorama.as_flattened()},
    });
    studio.write("maps.json", maps.to_string());
    let theirs = peer("project.ts", &[studio.path().join("maps.json").to_str().unwrap()])?;
    for (line, key, tolerance) in [
        ("cross.exr --for three", "threeCube", 3e-4),
        ("cross.exr --for babylon", "babylonCube", 2e-4),
        ("panorama.exr --for babylon", "babylonPanorama", RESAMPLED),
    ] {
        assert_agrees(&studio, line, &json_rows(&theirs[key]), tolerance);
    }
    Ok(())
}

/// The `sh.txt` of cmgen, as Filament's shaders take it.
fn cmgen(studio: &Studio, map: &str, flags: &str) -> Result<String, Skip> {
    let line = format!("-q -s 64 --sh=3 --sh-shader --sh-output=sh.txt {flags} {map}");
    run(program("cmgen")?, studio.path(), &Vec::from_iter(line.split_whitespace()));
    Ok(fs::read_to_string(studio.path().join("sh.txt")).unwrap())
}

fn rows_in(text: &str) -> Rows {
    text.lines().map(|line| DVec3::from_slice(&numbers(line))).collect()
}

fn cmgen_computes_the_same_rows() -> Outcome {
    let studio = Studio::new();
    for (name, grid, tolerance) in
        [("cross.exr", CROSS, 1e-5), ("panorama.exr", PANORAMA, RESAMPLED)]
    {
        studio.paint(name, grid, lobes);
        let theirs = rows_in(&cmgen(&studio, name, "--sh-window=no")?);
        assert_agrees(&studio, &format!("{name} --for filament"), &theirs, tolerance);
    }

    // Filament samples a KTX cubemap as it is, so cmgen's own cubemap must give cmgen's rows.
    run(
        program("cmgen")?,
        studio.path(),
        &["-q", "-s", "64", "-f", "ktx", "-x", "out", "cross.exr"],
    );
    let theirs = rows_in(&cmgen(&studio, "cross.exr", "--sh-window=no")?);
    assert_agrees(&studio, "out/out_skybox.ktx --for filament", &theirs, RESAMPLED);
    Ok(())
}

fn cmgen_chooses_the_same_window() -> Outcome {
    let studio = Studio::new();
    let lone_sun = |d| (with_sun(d) - 0.49).max(DVec3::splat(0.001));
    let skies: [&dyn Fn(DVec3) -> DVec3; 3] = [&lobes, &with_sun, &lone_sun];
    for sky in skies {
        studio.paint("cross.exr", CROSS, sky);
        for (theirs, ours) in [("", "cmgen"), ("--sh-window=5", "5")] {
            let theirs = rows_in(&cmgen(&studio, "cross.exr", theirs)?);
            assert_agrees(
                &studio,
                &format!("cross.exr --for filament --window {ours}"),
                &theirs,
                1e-5,
            );
        }
    }
    Ok(())
}

fn cmgen_writes_the_same_syntax() -> Outcome {
    let studio = Studio::new();
    studio.paint("cross.exr", CROSS, lobes);
    let theirs = cmgen(&studio, "cross.exr", "--sh-window=no")?;
    let ours = studio.shbake("cross.exr --for filament --format cmgen");
    let pattern = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    assert_eq!(pattern(&ours), pattern(&theirs));
    Ok(())
}
