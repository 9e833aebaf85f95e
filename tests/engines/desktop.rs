//! Godot and Blender light white planes with the sky and the sun of a real sunrise.

use std::f64::consts::PI;
use std::fs;
use std::process::Command;

use serde_json::json;
use shbake::glam::DVec3;

use super::bake_as_documented;
use crate::export::conventions::in_axes;
use crate::export::reference::{difference, directions, json_rows};
use crate::export::sky::Studio;
use crate::export::tools::run;
use crate::release::pages::snippet;
use crate::support::sky::{Sky, relative_error};
use crate::support::{Outcome, Skip, Trial, corpus, program, trials};

pub fn all() -> Vec<Trial> {
    trials![godot_lights_as_the_map_does, blender_lights_as_the_map_does]
}

/// `draw` gives the colour of a plane for each normal of `normals.json`. Each is held to 3% of the brightest
/// plane, and to 3% of its own light if that is at least the share `lit` of the brightest.
fn assert_lit_as_by_the_map(
    heading: &str,
    axes: &str,
    lit: f64,
    calls: &[(&str, f64)],
    draw: impl Fn(&Studio) -> Outcome,
) -> Outcome {
    let map = corpus()?.join("spruit_sunrise_1k.hdr");
    let (sky, normals) = (Sky::open(&map), Vec::from_iter(directions(16)));
    let diffuse = |&n: &DVec3| {
        sky.each().map(|(rgb, d, area)| rgb * (n.dot(d).max(0.0) * area / PI)).sum::<DVec3>()
    };
    let expected = Vec::from_iter(normals.iter().map(diffuse));
    for &(flags, gain) in calls {
        let studio = Studio::new();
        studio.write("sky.hdr", fs::read(&map).unwrap());
        studio.write(
            "normals.json",
            json!(Vec::from_iter(normals.iter().map(|&n| in_axes(axes, n).to_array()))).to_string(),
        );
        bake_as_documented(&studio, heading, flags);
        draw(&studio)?;
        let drawn = json_rows(
            &serde_json::from_slice(&fs::read(studio.path().join("colors.json")).unwrap()).unwrap(),
        );
        let drawn = Vec::from_iter(drawn.into_iter().map(|color| color / gain));
        let brightest = expected.iter().map(|color| color.max_element()).fold(0.0, f64::max);
        let worst_of = |share: f64| {
            let pairs = drawn
                .iter()
                .zip(&expected)
                .filter(|(_, wanted)| wanted.max_element() >= share * brightest);
            pairs.map(|(&drawn, &wanted)| relative_error(drawn, wanted)).fold(0.0, f64::max)
        };
        let errors = [difference(&drawn, &expected), worst_of(lit), worst_of(0.0)];
        println!("{heading} {flags}: of the brightest, of a lit plane and of any: {errors:.3?}");
        assert!(errors[0] < 0.03 && errors[1] < 0.03, "{flags}");
    }
    Ok(())
}

/// Godot's own filter is wider than the cosine lobe, which shows on planes that only the sky lights.
fn godot_lights_as_the_map_does() -> Outcome {
    let calls = [
        ("", 1.0),
        ("--container exr --exposure -11", 2f64.powi(-11)),
        ("--container dds", 1.0),
        ("--texel-format bc6h", 1.0),
    ];
    assert_lit_as_by_the_map("Godot", "-z,y,x", 0.25, &calls, |studio| {
        let recipe = snippet("engines.md", "Godot", "gdscript");
        studio.write("recipe.gd", format!("extends Node\nfunc _ready():\n\t{recipe}"));
        studio.write("planes.gd", include_str!("planes.gd"));
        studio.write("project.godot", "config_version=5\n");
        fs::remove_file(studio.path().join("sky.hdr")).unwrap();
        let godot = |display: &[&str], arguments: &[&str]| {
            let mut command = Command::new(program("timeout")?);
            command.arg("300").args(display).arg(program("godot")?).args(arguments);
            let output = command
                .current_dir(studio.path())
                .env("HOME", studio.path().join(".home"))
                .output()
                .unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok::<_, Skip>(())
        };
        godot(&[], &["--headless", "--import"])?;
        let display = program("xvfb-run")?;
        godot(
            &[display.to_str().unwrap(), "-a"],
            &["--audio-driver", "Dummy", "--script", "planes.gd"],
        )
    })
}

fn blender_lights_as_the_map_does() -> Outcome {
    let calls = [("", 1.0), ("--container exr --exposure 12", 4096.0)];
    assert_lit_as_by_the_map("Blender", "x,-z,y", 0.0, &calls, |studio| {
        studio.write("recipe.py", snippet("engines.md", "Blender", "python"));
        studio.write("planes.py", include_str!("planes.py"));
        run(program("blender-python")?, studio.path(), &["planes.py"]);
        Ok(())
    })
}
