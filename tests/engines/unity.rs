//! Unity cannot be had, so its script is compiled and run against stand-ins for the calls that it makes.

use std::f64::consts::PI;

use serde_json::Value;
use shbake::Layout;
use shbake::glam::DVec3;

use crate::export::reference::{assert_close, json_rows, vector};
use crate::export::sky::with_sun;
use crate::export::tools::{numbers, run};
use crate::ibl::loaders::write_radiance;
use crate::support::command::Scratch;
use crate::support::sky::Sky;
use crate::support::{Outcome, Trial, program, trials};

pub fn all() -> Vec<Trial> {
    trials![the_script_sets_up_a_scene_in_each_pipeline]
}

fn the_script_sets_up_a_scene_in_each_pipeline() -> Outcome {
    let scratch = Scratch::new();
    write_radiance(&Sky::paint(Layout::Panorama, 128, with_sun), &scratch.path("sky.hdr"));
    scratch.write("StandIns.cs", include_str!("UnityStandIns.cs"));
    let from_srgb = |rgb: DVec3| rgb.map(|value| ((value + 0.055) / 1.055).powf(2.4));
    for (folder, flags) in [("Sky", "--texel-format=bc6h"), ("a \"b\" */ {c} é", "--exposure=-14")]
    {
        scratch.run(&[
            "ibl",
            "sky.hdr",
            "--for=unity",
            "--extract-sun",
            "--size=64",
            "--out-dir",
            folder,
            flags,
        ]);
        let manifest: Value =
            serde_json::from_slice(&scratch.read(format!("{folder}/manifest.json"))).unwrap();
        let script =
            scratch.read(format!("{folder}/{}", manifest["setup"]["files"][0].as_str().unwrap()));
        scratch.write("Baked.cs", script);
        // A player's build leaves the editor out.
        for symbol in ["-define:PLAYER", "-define:UNITY_EDITOR"] {
            let flags =
                ["-warnaserror", "-nowarn:414", symbol, "-out:main.exe", "StandIns.cs", "Baked.cs"];
            run(program("mcs")?, &scratch.path(""), &flags);
        }
        let intensity = manifest["intensity"].as_f64().unwrap();
        assert_eq!(intensity == 1.0, folder == "Sky");
        for pipeline in [None, Some("Universal"), Some("HD")] {
            let arguments = Vec::from_iter(["main.exe", folder].into_iter().chain(pipeline));
            let printed = numbers(&run(program("mono")?, &scratch.path(""), &arguments));
            let printed = Vec::from_iter(printed.chunks(3).map(DVec3::from_slice));
            let [color, forward, DVec3 { x: strength, y: mips, z: unread }, ambient @ ..] =
                &printed[..]
            else {
                panic!("{printed:?}")
            };
            let irradiance = match pipeline {
                None => from_srgb(color * strength) * PI * intensity,
                Some("HD") => from_srgb(*color) * strength,
                _ => from_srgb(*color) * strength * PI * intensity,
            };
            let sun = &manifest["sun"];
            assert_close(&[irradiance], &[vector(&sun["irradiance"])], 1e-5, "the sun");
            assert_close(&[*forward], &[vector(&sun["forward"])], 1e-6, "its way");
            let ambient = Vec::from_iter(ambient.iter().map(|row| row * intensity));
            assert_close(&ambient, &json_rows(&manifest["coefficients"]), 1e-6, "the probe");
            assert_eq!((*mips, *unread), (7.0, 0.0));
        }
    }
    Ok(())
}
