//! three.js, Babylon.js and PlayCanvas in headless Chromium, beside what they make of the map themselves.

use serde_json::{Value, json};
use shbake::Layout;
use shbake::glam::DVec3;

use super::bake_as_documented;
use crate::export::reference::{difference, json_rows, vector};
use crate::export::sky::{Studio, TOWARD_SUN, lobes, with_sun};
use crate::export::tools::render;
use crate::ibl::loaders::write_radiance;
use crate::release::pages::snippet;
use crate::support::scene::Grid;
use crate::support::sky::{Sky, daylight};
use crate::support::{Outcome, Skip, Trial, trial, trials};

#[derive(Clone, Copy)]
struct WebEngine {
    page: &'static str,
    heading: &'static str,
    wrong_curve: &'static str,
    /// For the other kind of files that it loads.
    other_files: Option<&'static str>,
}

const THREE: WebEngine = WebEngine {
    page: "three",
    heading: "three.js",
    wrong_curve: "linear",
    other_files: Some("--texel-format bc6h"),
};
const BABYLON: WebEngine = WebEngine {
    page: "babylon",
    heading: "Babylon.js",
    wrong_curve: "linear",
    other_files: Some("--container dds"),
};
const ENGINES: [WebEngine; 4] = [
    THREE,
    WebEngine { page: "three-webgpu", ..THREE },
    BABYLON,
    WebEngine {
        page: "playcanvas",
        heading: "PlayCanvas",
        wrong_curve: "glossy",
        other_files: None,
    },
];

pub fn all() -> Vec<Trial> {
    let for_each = |name: &'static str, test: fn(WebEngine) -> Outcome| {
        ENGINES.map(|engine| {
            trial(format!("{}::{name}::{}", module_path!(), engine.page), move || test(engine))
        })
    };
    let of_all = [
        for_each("metals_match_its_own_filter", metals),
        for_each("sky_and_sun_light_as_the_map", sky_and_sun),
    ];
    of_all
        .into_iter()
        .flatten()
        .chain(trials![babylon_draws_a_small_sun, babylon_loads_the_gltf])
        .collect()
}

const ROUGHNESSES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

impl WebEngine {
    fn draw(self, studio: &Studio, sky: &str, roughnesses: &[f64]) -> Result<Value, Skip> {
        let recipe =
            if sky == "recipe" { snippet("engines.md", self.heading, "js") } else { String::new() };
        let jobs = json!([{"sky": sky, "exports": [{}], "roughnesses": roughnesses}]);
        Ok(render(self.page, studio.path(), &recipe, &jobs)?[0].take())
    }
}

/// Soft lamps of several sizes and colours, none of which is a sun.
fn lamps(direction: DVec3) -> DVec3 {
    let lamp = |x, y, z, sharpness: f64| {
        (sharpness * (direction.dot(DVec3::new(x, y, z).normalize()) - 1.0)).exp()
    };
    0.15 + lobes(direction)
        + DVec3::new(8.0, 6.0, 3.0) * lamp(0.5, 0.6, 0.6, 40.0)
        + DVec3::new(1.0, 4.0, 9.0) * lamp(-0.8, 0.2, -0.3, 80.0)
        + DVec3::new(2.0, 5.0, 1.0) * lamp(0.2, -0.3, -0.9, 25.0)
}

fn studio_with(light: impl Fn(DVec3) -> DVec3) -> Studio {
    let studio = Studio::new();
    studio.paint("sky.hdr", Grid::new(Layout::Panorama, 1024, 512), light);
    studio
}

/// The relative RMS difference of each metal sphere.
fn differences(ours: &Value, theirs: &Value) -> Vec<f64> {
    let of_sphere = |(ours, theirs): (&Value, &Value)| {
        let pairs = Vec::from_iter(json_rows(ours).into_iter().zip(json_rows(theirs)));
        let sum = |of: fn(&(DVec3, DVec3)) -> DVec3| {
            pairs.iter().map(|pair| of(pair).length_squared()).sum::<f64>()
        };
        (sum(|(ours, theirs)| ours - theirs) / sum(|(_, theirs)| *theirs)).sqrt()
    };
    let [ours, theirs] = [ours, theirs].map(|drawn| drawn["metals"].as_array().unwrap());
    ours.iter().zip(theirs).map(of_sphere).collect()
}

fn metals(engine: WebEngine) -> Outcome {
    let (studio, mirrored) = (studio_with(lamps), studio_with(|d| lamps(d.with_z(-d.z))));
    let theirs = engine.draw(&studio, "filtered", &ROUGHNESSES)?;
    let wrong_curve = format!("--roughness-curve {}", engine.wrong_curve);
    let others = engine.other_files.map(|flags| (flags, &studio, flags, true));
    let cases = [
        ("as documented", &studio, "", true),
        ("mirrored", &mirrored, "", false),
        ("by the wrong curve", &studio, &wrong_curve, false),
    ];
    for (case, studio, flags, is_right) in cases.into_iter().chain(others) {
        bake_as_documented(studio, engine.heading, flags);
        let off = differences(&engine.draw(studio, "recipe", &ROUGHNESSES)?, &theirs);
        println!("{}, {case}: metals differ by {off:.3?}", engine.page);
        assert!(off.len() == 5 && off.iter().all(|off| off.is_finite()));
        assert_eq!(off.iter().all(|&off| off <= 0.08), is_right, "{case}");
    }
    Ok(())
}

/// So dim that the textures have an intensity, too.
fn sky_and_sun(engine: WebEngine) -> Outcome {
    // Babylon's skybox would clip a smaller sun.
    let sky = Sky::paint(Layout::Panorama, 512, |d| lobes(d) + 0.2).with_disc(
        TOWARD_SUN,
        3.5,
        DVec3::new(1.2, 1.0, 0.6),
    );
    let studio = Studio::new();
    write_radiance(&sky, &studio.path().join("sky.hdr"));
    assert!(studio.export("sky.hdr --extract-sun")["sun"].is_object());
    let map = engine.draw(&studio, "panorama", &[])?;
    let flags = [("", 0), ("--exposure -12", -12)];
    for (flags, stops) in flags.into_iter().chain(engine.other_files.map(|flags| (flags, 0))) {
        bake_as_documented(&studio, engine.heading, flags);
        let ours = engine.draw(&studio, "recipe", &[])?;
        for (what, drawn) in
            [("the skybox", &ours["exact"]), ("a white sphere", &ours["spheres"][0])]
        {
            let drawn =
                Vec::from_iter(json_rows(drawn).into_iter().map(|color| color / 2f64.powi(stops)));
            let off = difference(&drawn, &json_rows(&map["exact"]));
            println!("{} {flags}: {what} is off by {:.2}%", engine.page, 100.0 * off);
            assert!(off < 0.03, "{what} {flags}");
        }
    }
    Ok(())
}

fn babylon_draws_a_small_sun() -> Outcome {
    let (studio, sky) = (Studio::new(), Sky::paint(Layout::Panorama, 512, daylight));
    write_radiance(
        &sky.with_disc(TOWARD_SUN, 0.5, DVec3::splat(20.0)),
        &studio.path().join("sky.hdr"),
    );
    bake_as_documented(&studio, BABYLON.heading, "");
    let width = BABYLON.draw(&studio, "recipe", &[])?["sunDegrees"].as_f64().unwrap();
    println!("a sun of 1° is drawn {width:.2}° wide");
    assert!((0.9..=3.0).contains(&width));
    Ok(())
}

/// Only a mirror is compared, as Babylon reads the other mips by its own curve.
fn babylon_loads_the_gltf() -> Outcome {
    let gltf = WebEngine { heading: "glTF", ..BABYLON };
    // Babylon negates glTF's x, and shows a panorama in the axes z, y, x.
    let as_babylon_shows = |d: DVec3| DVec3::new(-d.z, d.y, d.x);
    for (light, roughnesses) in [(lamps as fn(DVec3) -> DVec3, &[0.0][..]), (with_sun, &[])] {
        let map =
            BABYLON.draw(&studio_with(|d| light(as_babylon_shows(d))), "filtered", roughnesses)?;
        let studio = studio_with(light);
        bake_as_documented(&studio, gltf.heading, "");
        let ours = gltf.draw(&studio, "recipe", roughnesses)?;
        let has_sun = vector(&map["sun"]) != DVec3::ZERO;
        let expected = json_rows(&map[if has_sun { "exact" } else { "threeBands" }]);
        let (diffuse, mirror) =
            (difference(&json_rows(&ours["spheres"][0]), &expected), differences(&ours, &map));
        println!("glTF: a white sphere is off by {diffuse:.4}, and a mirror by {mirror:.4?}");
        assert!(diffuse < 0.02 && mirror.iter().all(|&off| off < 0.03));
    }
    Ok(())
}
