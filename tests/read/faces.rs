//! Cubes in six files: their names, and what can be wrong with them.

use shbake::{Layout, WarningKind};

use super::images::Picture;
use super::same_light::SAMPLING;
use super::samples;
use crate::support::command::{Scratch, coefficients};
use crate::support::scene::{self, Grid, assert_close, rows};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        every_naming_is_found_beside_other_files,
        cesiums_faces_are_upside_down_by_their_names,
        copies_in_other_formats_give_way,
        listed_faces_go_by_their_names_or_else_in_turn,
        faces_may_come_in_any_order_and_mixed_formats,
        doubtful_sets_name_their_files,
        misplaced_faces_get_a_warning,
    ]
}

const SHORT: &str = "px nx py ny pz nz";

fn faces() -> Vec<Picture> {
    let column = samples::picture(Grid::new(Layout::Strip, 32, 192), 0.0).texels;
    column.chunks(32 * 32).map(|texels| Picture { width: 32, texels: texels.into() }).collect()
}

/// `*` in the pattern stands for each of the names.
fn folder_of(faces: &[Picture], pattern: &str, names: &str) -> Scratch {
    let scratch = Scratch::new();
    for (face, name) in faces.iter().zip(names.split(' ')) {
        scratch.write(format!("cube/{}", pattern.replace('*', name)), face.pfm(false));
    }
    scratch
}

fn every_naming_is_found_beside_other_files() -> Outcome {
    let namings = [
        SHORT,
        "PX NX PY NY PZ NZ",
        "posx negx posy negy posz negz",
        "PosX NegX PosY NegY PosZ NegZ",
        "positive-x negative-x positive-y negative-y positive-z negative-z",
        "xpos xneg ypos yneg zpos zneg",
        "+x -x +y -y +z -z",
        "right left top bottom front back",
        "Right Left Up Down Front Back",
        "c00 c01 c02 c03 c04 c05",
        "0 1 2 3 4 5",
        "ft bk up dn rt lf",
        "RT LF UP DN FR BK",
        "r l u d f b",
    ];
    let patterns =
        ["*.pfm", "sunny_rooftop_*.PFM", "back_yard*_512px.hdr", "*-bright 2k.v1.pfm", "sky3_m0_*"];
    let faces = faces();
    for (names, pattern) in
        namings.iter().flat_map(|names| patterns.map(|pattern| (names, pattern)))
    {
        let scratch = folder_of(&faces, pattern, names);
        let first = pattern.replace('*', names.split(' ').next().unwrap());
        for other in ["readme.txt", "preview.png", &format!("{first}.meta"), &format!("._{first}")]
        {
            scratch.write(format!("cube/{other}"), "not a face");
        }
        let case = format!("{pattern} with {names}");
        let baked =
            shbake::bake(scratch.path("cube")).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_close(&rows(baked.sh()), &scene::coefficients(), SAMPLING, &case);
    }
    Ok(())
}

/// Faces of 4² are too small for their seams to tell.
fn cesiums_faces_are_upside_down_by_their_names() -> Outcome {
    let column = samples::picture(Grid::new(Layout::Strip, 4, 24), 0.0).texels;
    let [upright, flipped] = [(SHORT, false), ("px mx py my pz mz", true)].map(|(names, flips)| {
        let face = |texels: &[[f32; 3]]| {
            let flipped = texels.chunks(4).rev().flatten().copied().collect();
            Picture { width: 4, texels: if flips { flipped } else { texels.into() } }
        };
        let scratch = folder_of(&Vec::from_iter(column.chunks(16).map(face)), "sky*.pfm", names);
        rows(shbake::bake(scratch.path("cube")).unwrap().sh())
    });
    assert_close(&flipped, &upright, 1e-6, "Cesium");
    Ok(())
}

fn copies_in_other_formats_give_way() -> Outcome {
    let faces = faces();
    let scratch = folder_of(&faces, "*.pfm", SHORT);
    let copy = faces[0].bitmap(image::ImageFormat::Tga);
    for name in SHORT.split(' ').chain(["px_thumb"]) {
        scratch.write(format!("cube/{name}.tga"), &copy);
    }
    for letter in "rludfb".chars() {
        scratch.write(format!("cube/{letter}.pfm"), faces[0].pfm(false));
    }
    let baked = shbake::bake(scratch.path("cube")).unwrap();
    assert_close(&rows(baked.sh()), &scene::coefficients(), SAMPLING, "copies");
    Ok(())
}

fn listed_faces_go_by_their_names_or_else_in_turn() -> Outcome {
    let faces = faces();
    let line = |names: &str| {
        let paths = names.split(' ').map(|name| format!("cube/{name}.pfm"));
        Vec::from_iter(paths.chain(["--layout=faces".into(), "--format=json".into()]))
    };
    for (names, listed) in [("1 2 3 4 5 6", "1 2 3 4 5 6"), (SHORT, "nx ny nz px py pz")] {
        let ran = folder_of(&faces, "*.pfm", names).run(&line(listed));
        assert_close(&coefficients(&ran.json()), &scene::coefficients(), SAMPLING, names);
    }
    let slipped = "px nx py ny pz n2";
    folder_of(&faces, "*.pfm", slipped).fail(&line(slipped), 1, &["missing -Z"]);
    Ok(())
}

fn faces_may_come_in_any_order_and_mixed_formats() -> Outcome {
    let (scratch, faces) = (Scratch::new(), faces());
    let files = [
        ("nz.exr", faces[5].exr(false)),
        ("py.hdr", faces[2].hdr()),
        ("px.png", faces[0].png(true, |_| {})),
        ("pz.pfm", faces[4].pfm(true)),
        ("nx.hdr", faces[1].hdr()),
        ("ny.png", faces[3].png(false, |_| {})),
    ];
    files.iter().for_each(|(name, file)| scratch.write(name, file));
    let ran = scratch.run(&[&files.map(|file| file.0)[..], &["--format=json"]].concat());
    assert_close(&coefficients(&ran.json()), &scene::coefficients(), SAMPLING + 2e-4, "mixed");
    Ok(())
}

fn doubtful_sets_name_their_files() -> Outcome {
    let faces = faces();
    let fails = |name: &str, file: &[u8], causes: &[&str]| {
        let scratch = folder_of(&faces, "*.pfm", SHORT);
        scratch.write(format!("cube/{name}"), file);
        scratch.fail(&["cube"], 1, causes);
    };
    fails("py.hdr", &faces[2].hdr(), &["py.hdr", "py.pfm", "+Y"]);
    fails("nz copy.pfm", &faces[5].pfm(false), &["nz copy.pfm", "nz.pfm"]);
    fails("nx.pfm", &samples::panorama(16).hdr(), &["nx.pfm", "square"]);
    fails("ny.pfm", &Picture { width: 1, texels: vec![[1.0; 3]] }.pfm(false), &["ny.pfm", "32×32"]);
    fails("pz.pfm", &faces[4].hdr()[..900], &["pz.pfm", "truncated"]);
    fails("px.pfm", b"version https://git-lfs.github.com/spec/v1\n", &["px.pfm", "git lfs pull"]);
    folder_of(&faces[..5], "*.pfm", SHORT).fail(&["cube"], 1, &["missing -Z"]);
    folder_of(&faces, "*.pfm", "a b c d e f").fail(&["cube"], 1, &["no cube faces"]);
    folder_of(&faces[..5], "*.pfm", "ft bk up dn rt").fail(&["cube"], 1, &["missing -Z (lf)"]);
    let lettered = folder_of(&faces, "*.pfm", "r l u d f b");
    lettered.write("cube/c.pfm", faces[0].pfm(false));
    lettered.fail(&["cube"], 1, &["count on to", "c.pfm"]);
    folder_of(&faces, "*.pfm", "1 2 3 4 5 6").fail(&["cube"], 1, &["0 to 5"]);
    Ok(())
}

fn misplaced_faces_get_a_warning() -> Outcome {
    let warns = |change: fn(&mut [Picture])| {
        let mut faces = faces();
        change(&mut faces);
        let report = shbake::bake(folder_of(&faces, "*.pfm", SHORT).path("cube")).unwrap().report;
        report.warnings.iter().any(|warning| warning.kind() == WarningKind::Seams)
    };
    assert!(!warns(|_| {}));
    assert!(warns(|faces| faces.swap(0, 1)));
    assert!(warns(|faces| faces[2].texels.reverse()));
    Ok(())
}
