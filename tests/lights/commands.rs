//! `info`, `lights`, `cdf` and the light flags of a bake, through the binary.

use serde_json::Value;
use shbake::glam::{DVec3, Vec3};
use shbake::lights::SamplingTables;

use crate::support::backends::{Way, every_way};
use crate::support::command::Scratch;
use crate::support::sky::relative_error;
use crate::support::{Outcome, Trial, trials};

/// As `examples/sun_and_sky.rs` paints them.
const SUN: DVec3 = DVec3::new(0.7, 0.5, 0.5);
const SUNLIGHT: DVec3 = DVec3::new(5.0, 4.2, 3.2);

pub fn all() -> Vec<Trial> {
    let mut trials = every_way![every_command_repeats_to_the_byte];
    trials.extend(trials![
        info_reports_in_both_syntaxes,
        the_sun_follows_exposure_rotation_and_engine,
        no_sun_is_null_and_a_clamp_says_what_it_took,
        lights_and_tables_follow_the_axes,
        wrong_calls,
    ]);
    trials
}

fn with_sample() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sun.exr", include_bytes!("../../assets/sun_and_sky.exr"));
    scratch
}

fn vector(json: &Value) -> DVec3 {
    DVec3::from(serde_json::from_value::<[f64; 3]>(json.clone()).unwrap())
}

fn assert_points(json: &Value, expected: DVec3) {
    assert!(vector(json).angle_between(expected) < 0.2f64.to_radians(), "{json}, not {expected}");
}

fn every_command_repeats_to_the_byte(way: Way) -> Outcome {
    let scratch = with_sample();
    let commands: [&[&str]; 4] = [
        &["info", "sun.exr", "--format=json"],
        &["sun.exr", "--extract-sun", "--clamp-percentile=99.999", "--format=json"],
        &["lights", "sun.exr", "--count=50", "--format=json"],
        &["cdf", "sun.exr", "--size=100", "-o", "-"],
    ];
    for command in commands {
        let run = |threads, simd| {
            let mut command = scratch.command(&[command, way.flags(), &["-v", threads]].concat());
            let ran = crate::support::command::Ran::expect(command.env("SHBAKE_SIMD", simd), 0);
            way.assert_path(&ran.stderr);
            ran.stdout
        };
        assert!(run("--threads=1", "sse2") == run("--threads=7", "best"), "{command:?}");
    }
    Ok(())
}

fn info_reports_in_both_syntaxes() -> Outcome {
    let scratch = with_sample();
    let json = scratch.run(&["info", "sun.exr", "--format", "json"]).json();
    assert_eq!(
        json["source"],
        serde_json::json!({"layout": "panorama", "width": 256, "height": 128})
    );
    assert_points(&json["sun"]["direction"], SUN);
    assert!(
        json["luminance"]["percentiles"]["99.9"].as_f64() < json["luminance"]["maximum"].as_f64()
    );
    assert_eq!((&json["looks_clipped"], &json["texels"]["nan"]), (&false.into(), &0.into()));
    let table = String::from_utf8(scratch.run(&["info", "sun.exr"]).stdout).unwrap();
    for phrase in [
        "OpenEXR",
        "panorama",
        "256 × 128",
        "linear-rec709",
        "99.9th percentile",
        "stops",
        "% of the light",
    ] {
        assert!(table.contains(phrase), "{phrase} in {table}");
    }
    Ok(())
}

fn the_sun_follows_exposure_rotation_and_engine() -> Outcome {
    let scratch = with_sample();
    scratch.run(&["sun.exr", "--extract-sun", "--exposure=1", "--rotate=90", "-o", "sun.sh9"]);
    let sun = &scratch.run(&["sun.sh9", "--for=unity", "--format=json"]).json()["sun"];
    // A yaw of 90 gives (z, y, −x), and Unity negates z.
    assert_points(&sun["direction"], DVec3::new(SUN.z, SUN.y, SUN.x));
    assert!(relative_error(vector(&sun["irradiance"]), 2.0 * SUNLIGHT) < 0.01);
    Ok(())
}

fn no_sun_is_null_and_a_clamp_says_what_it_took() -> Outcome {
    let scratch = with_sample();
    let ran = scratch.run(&["sky.hdr", "--clamp=2", "--extract-sun", "--format=json"]);
    ran.said(&["clamping luminance at 2 removed", "no sun was found"]);
    assert_eq!(ran.json().get("sun"), Some(&Value::Null));
    Ok(())
}

fn lights_and_tables_follow_the_axes() -> Outcome {
    let scratch = with_sample();
    scratch.run(&[
        "lights",
        "sun.exr",
        "--count=2",
        "--clamp=1e9",
        "--for=blender",
        "-o",
        "a/lights.json",
        "--depfile=a.d",
    ]);
    let json: Value = serde_json::from_slice(&scratch.read("a/lights.json")).unwrap();
    let turned = DVec3::new(SUN.x, -SUN.z, SUN.y);
    assert_eq!(json["lights"].as_array().unwrap().len(), 2);
    assert!(vector(&json["lights"][0]["forward"]).dot(turned) < -0.8);
    assert!(scratch.read("a.d").starts_with(b"a/lights.json:"));

    scratch.run(&["cdf", "sun.exr", "--for=blender", "-o", "sun.cdf"]);
    let tables = SamplingTables::from_bytes(&scratch.read("sun.cdf")).unwrap();
    assert_eq!(tables.width(), 256);
    assert!(tables.pdf(turned.as_vec3()) > 1000.0 * tables.pdf(Vec3::X));
    Ok(())
}

fn wrong_calls() -> Outcome {
    let scratch = with_sample();
    scratch.run(&["sun.exr", "-o", "sun.sh9"]);
    scratch.write("lamp.pfm", [&b"Pf\n2 1\n-1\n"[..], &[0; 4], &1f32.to_le_bytes()].concat());
    let calls: [(&[&str], &str); 15] = [
        (&["sun.sh9", "--clamp=2"], "--clamp works on texels"),
        (&["sun.sh9", "--extract-sun"], "--extract-sun works on texels"),
        (&["info", "sun.sh9"], "has no texels"),
        (&["sun.exr", "--clamp", "-1"], "above 0"),
        (&["sun.exr", "--clamp=nan"], "above 0"),
        (&["sun.exr", "--clamp-percentile=101"], "up to 100"),
        (&["sun.exr", "--clamp-percentile=99,9"], "point for decimals"),
        (&["sun.exr", "--clamp=1", "--clamp-percentile=9"], "cannot be used with"),
        (&["lamp.pfm", "--clamp-percentile=40"], "would leave no light"),
        (&["cdf", "sun.exr", "-o", "x.cdf", "--depfile=x.cdf"], "would write this output"),
        (&["lights", "sun.exr", "--count=2", "-o", "-", "--depfile=x.d"], "needs a file"),
        (&["lights", "sun.exr", "--count=0"], "4096"),
        (&["lights", "sun.exr", "--count=4", "-o", "lights.glsl"], "JSON or a table"),
        (&["cdf", "sun.exr", "--size=0", "-o", "x.cdf"], "16384"),
        (&["cdf", "sun.exr", "--rotate=inf", "-o", "x.cdf"], "finite"),
    ];
    for (call, cause) in calls {
        scratch.fail(call, 2, &[cause]);
    }
    scratch.run(&["-q", "lights", "sun.exr", "--count=2"]);
    scratch.fail(&["--device=cpu", "info", "sun.exr"], 2, &["info: no such file", "comes first"]);
    scratch.fail(&["cdf", "sun.exr", "-o", "sun.exr"], 2, &["also an input"]);
    Ok(())
}
