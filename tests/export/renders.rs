//! Engines draw a map as their sky, and a white sphere lit by its export, in headless Chromium.
//!
//! The sphere is held to the light of the sky as drawn, so these tests assume no axes at all.

use serde_json::json;
use shbake::Layout;
use shbake::glam::DVec3;

use super::reference::*;
use super::sky::{FACES, Studio, TOWARD_SUN, lobes, with_sun};
use super::tools::render;
use crate::release::pages::snippet;
use crate::support::scene::Grid;
use crate::support::{Outcome, Trial, trial, trials};

pub fn all() -> Vec<Trial> {
    let test = |(engine, heading): (&'static str, &'static str)| {
        trial(format!("{}::{engine}", module_path!()), move || lights_as_it_draws(engine, heading))
    };
    let engines =
        [("three", "three.js"), ("babylon", "Babylon.js"), ("playcanvas", "PlayCanvas")].map(test);
    engines.into_iter().chain(trials![babylon_mirrors_the_sun_of_an_env_file]).collect()
}

/// Engines resample the sky, and three.js reads RGBE 0.4% brighter.
const DRAWN: f64 = 0.02;

fn lights_as_it_draws(engine: &str, heading: &str) -> Outcome {
    let studio = Studio::new();
    studio.paint("sky.hdr", Grid::new(Layout::Panorama, 1024, 512), with_sun);
    studio.paint_faces(64, lobes);
    let faces = FACES.map(|face| format!("{face}.png")).join(" ");
    let export = |line: &str| {
        let mut baked = studio.export(&format!("{line} --for {engine}"));
        if baked["sun"].is_null() {
            baked["sun"] = json!({"color": [0, 0, 0], "intensity": 0, "direction": [0, 1, 0], "forward": [0, -1, 0]});
        }
        baked
    };
    let (full, split) = (export("sky.hdr"), export("sky.hdr --extract-sun"));
    // Brighter, as engines treat the colour of a light differently on each side of 1.
    let brighter = export("sky.hdr --extract-sun --exposure 2");
    let jobs = json!([
        {"sky": "panorama", "exports": [full, split, brighter]},
        {"sky": "cube", "exports": [export(&faces)]},
    ]);
    let drawn = render(engine, studio.path(), &snippet("harmonics.md", heading, "js"), &jobs)?;
    let (panorama, cube) = (&drawn[0], &drawn[1]);

    let off = vector(&panorama["sun"]).angle_between(vector(&split["sun"]["direction"]));
    println!("{engine}: the sun is drawn {:.3}° from its export", off.to_degrees());
    assert!(off.to_degrees() < 0.5);

    let sphere = |index: usize| json_rows(&panorama["spheres"][index]);
    let [exact, three_bands] = ["exact", "threeBands"].map(|key| json_rows(&panorama[key]));
    // Three bands miss a lone light's cosine by up to 3/32 of its peak.
    let sun = vector(&split["sun"]["irradiance"]).max_element() / std::f64::consts::PI;
    let brightest = sphere(0).into_iter().map(DVec3::max_element).fold(0.0, f64::max);
    let ringing = 3.0 / 32.0 * sun / brightest;
    let dimmed = sphere(2).into_iter().map(|color| color / 4.0).collect();
    for (what, actual, expected, tolerance) in [
        ("the full bake and the panorama", sphere(0), three_bands, DRAWN),
        ("ambient plus sun and the panorama", sphere(1), exact.clone(), DRAWN),
        ("the same, four times as bright", dimmed, exact, DRAWN),
        ("ambient plus sun and the full bake", sphere(1), sphere(0), ringing + 1e-3),
        (
            "the bake and the cube",
            json_rows(&cube["spheres"][0]),
            json_rows(&cube["threeBands"]),
            DRAWN,
        ),
    ] {
        println!("{engine}: {what} differ by {:.2}%", 100.0 * difference(&actual, &expected));
        assert_close(&actual, &expected, tolerance, what);
    }
    Ok(())
}

fn babylon_mirrors_the_sun_of_an_env_file() -> Outcome {
    let studio = Studio::new();
    studio.paint("sky.hdr", Grid::new(Layout::Panorama, 1024, 512), with_sun);
    studio.shbake("ibl sky.hdr --for babylon --only specular --out-dir sky");
    std::fs::copy(studio.path().join("sky/sky.env"), studio.path().join("sky.env")).unwrap();
    let sun = vector(&studio.export("sky.hdr --extract-sun --for babylon")["sun"]["direction"]);
    let (right, up) = sun.any_orthonormal_pair();
    let normals =
        [DVec3::ZERO, right, -right, up, -up].map(|away| (sun + 0.1 * away).normalize().to_array());
    let jobs = json!([
        {"sky": "panorama", "exports": []},
        {"sky": "env", "exports": [{}, {"roughness": 0, "normals": normals}]},
    ]);
    let drawn = render("babylon", studio.path(), "", &jobs)?;
    let (panorama, env) = (&drawn[0], &drawn[1]);

    assert!(vector(&panorama["sun"]).angle_between(vector(&env["sun"])).to_degrees() < 0.5);
    let three_bands = json_rows(&panorama["threeBands"]);
    assert_close(&json_rows(&env["threeBands"]), &three_bands, DRAWN, "the two skies");
    assert_close(
        &json_rows(&env["spheres"][0]),
        &json_rows(&panorama["exact"]),
        DRAWN,
        "the irradiance texture",
    );
    // The sun's middle is past RGBD's range of 255, and 6° from there is plain sky.
    let mirror = json_rows(&env["spheres"][1]);
    println!("the mirror shows {mirror:?}, of {}", with_sun(TOWARD_SUN));
    assert!(mirror[0].x > 240.0 && mirror[1..].iter().all(|color| color.x < 5.0));
    Ok(())
}
