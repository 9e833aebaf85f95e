//! The artist's edits, against a float64 model of a sky whose sun is known.

use std::f64::consts::PI;

use serde_json::{Value, json};
use shbake::glam::{DMat3, DVec3};
use shbake::ibl::{IblOptions, Part};
use shbake::{BakeOptions, ConvertOptions, Edits, Layout, Light};

use crate::ibl::loaders::write_radiance;
use crate::lights::suns::toward;
use crate::support::backends::{Way, both_devices};
use crate::support::command::{Scratch, coefficients, words};
use crate::support::sky::{LUMINANCE, Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial, reference, scene, trials};

const SUNLIGHT: DVec3 = DVec3::new(9.0, 7.0, 4.0);
const SUN: [f64; 2] = [130.0, 35.0];

pub fn all() -> Vec<Trial> {
    support::joined([
        both_devices![edits_match_the_model_in_every_job],
        trials![
            a_ground_starts_at_the_horizon,
            outputs_record_what_was_applied,
            a_stored_bake_takes_the_edits_that_need_no_texels,
            what_cannot_apply_is_said,
        ],
    ])
}

fn sunny(layout: Layout, size: u32) -> Sky {
    Sky::paint(layout, size, daylight).with_disc(toward(SUN[0], SUN[1]), 1.0, SUNLIGHT)
}

/// The sky's coefficients, and the sun's direction and irradiance.
fn model(edits: &Edits) -> (Vec<DVec3>, DVec3, DVec3) {
    let [yaw, pitch, roll] = edits.rotate.map(|angle| f64::from(angle).to_radians());
    let mut turn =
        DMat3::from_rotation_y(yaw) * DMat3::from_rotation_x(pitch) * DMat3::from_rotation_z(roll);
    if let Some(azimuth) = edits.sun_azimuth {
        let sun = turn * toward(SUN[0], SUN[1]);
        turn =
            DMat3::from_rotation_y(f64::from(azimuth).to_radians() - (-sun.z).atan2(sun.x)) * turn;
    }
    let (sun, tint) = (turn * toward(SUN[0], SUN[1]), edits.tint.map_or(DVec3::ONE, wide));
    let sky = Sky::paint(Layout::Panorama, 128, |d| daylight(turn.transpose() * d) * tint);
    let of_sky: DVec3 = sky.each().map(|(rgb, d, area)| rgb * area * d.y.max(0.0)).sum();
    let level = of_sky + SUNLIGHT * tint * sun.y;
    let normalized = edits.normalize.map_or(1.0, |wanted| f64::from(wanted) / LUMINANCE.dot(level));
    let gain = normalized * f64::from(edits.exposure).exp2();
    let radiance = |rgb: DVec3, d: DVec3| match edits.ground {
        Some(albedo) if d.y < 0.0 => wide(albedo) * level / PI,
        _ => rgb,
    };
    let row = |i| {
        sky.each()
            .map(|(rgb, d, area)| radiance(rgb, d) * area * reference::basis(i, d))
            .sum::<DVec3>()
    };
    ((0..9).map(|i| row(i) * gain).collect(), sun, SUNLIGHT * tint * gain)
}

fn of_texels(layout: Layout, size: u32, texels: &[[f32; 3]]) -> Vec<DVec3> {
    let image = Sky { texels: texels.into(), ..Sky::paint(layout, size, |_| DVec3::ZERO) };
    (0..9)
        .map(|i| image.each().map(|(rgb, d, area)| rgb * area * reference::basis(i, d)).sum())
        .collect()
}

fn edits_match_the_model_in_every_job(way: Way) -> Outcome {
    let each: [fn(&mut Edits); 5] = [
        |edits| edits.sun_azimuth = Some(-75.0),
        |edits| edits.tint = Some([1.3, 0.9, 0.4]),
        |edits| edits.ground = Some([0.35, 0.2, 0.1]),
        |edits| edits.normalize = Some(2.5),
        |edits| (edits.rotate, edits.exposure) = ([40.0, 12.0, -7.0], -1.5),
    ];
    let alone = each[..4].chunks(1).filter(|_| way == Way::Cpu).map(|one| (one, Layout::Panorama));
    for (chosen, layout) in alone.chain([(&each[..], Layout::Panorama), (&each[..], Layout::Strip)])
    {
        let (sky, mut options) = (sunny(layout, 512), BakeOptions::default());
        chosen.iter().for_each(|edit| edit(&mut options));
        let (map, baker, (rest, sun, sunlight)) = (sky.environment(), way.baker(), model(&options));
        let check = |job: &str, found: &[DVec3], expected: &[DVec3]| {
            let error = reference::error(found, expected);
            assert!(error < 1e-3, "{job} of a {layout} is off by {error}: {:?}", options.edits);
        };
        let check_sun = |found: Option<Light>| {
            let Light { direction, irradiance, .. } = found.unwrap();
            assert!(
                wide(direction).distance(sun) < 1e-3
                    && relative_error(wide(irradiance), sunlight) < 1e-3
            );
        };
        let whole = Vec::from_iter((0..9).map(|i| rest[i] + sunlight * reference::basis(i, sun)));
        check("a bake", &scene::rows(baker.bake(&map, &options).unwrap().sh()), &whole);

        // A sun would move to the centre of a result's texel, so the images are taken without it.
        let mut convert = ConvertOptions::new(Layout::Panorama);
        (convert.size, convert.edits) = (Some(256), options.edits);
        convert.extract_sun = true;
        let converted = baker.convert(&map, &convert).unwrap();
        way.assert_ran(&converted.report);
        check("convert", &of_texels(Layout::Panorama, 128, converted.images[0].texels()), &rest);
        check_sun(converted.sun);

        let mut textures = IblOptions::default();
        (textures.size, textures.mips, textures.light.edits) = (64, Some(2), convert.edits);
        textures.parts = Some(vec![Part::Specular, Part::Sh]);
        let ibl = baker.ibl(&map, &textures).unwrap();
        check("a mirror", &of_texels(Layout::Strip, 128, &ibl.specular[0].texels), &rest);
        check("ibl", &scene::rows(&ibl.lighting.probes[0].sh), &rest);
        check_sun(ibl.lighting.probes[0].sun);
    }
    Ok(())
}

fn a_ground_starts_at_the_horizon() -> Outcome {
    // A sky of 2 gives E = 2π, whatever is below it. The middle row of an odd height is half of each.
    for (height, expected) in [(4, &[2.0, 2.0, 0.5, 0.5][..]), (63, &[2.0, 1.25, 0.5])] {
        let lamp_below = |d: DVec3| DVec3::splat(if d.y < -0.9 { 500.0 } else { 2.0 });
        let mut options = ConvertOptions::new(Layout::Panorama);
        options.ground = Some([0.25; 3]);
        let sky = Sky::paint(Layout::Panorama, height, lamp_below);
        let converted = Way::Cpu.baker().convert(&sky.environment(), &options).unwrap();
        let rows = converted.images[0].texels().chunks(2 * height as usize);
        for (row, expected) in rows.skip((height as usize - expected.len()) / 2).zip(expected) {
            assert!(
                row.as_flattened().iter().all(|value| (value - expected).abs() < 1e-3),
                "{row:?}"
            );
        }
    }
    Ok(())
}

fn outputs_record_what_was_applied() -> Outcome {
    let scratch = Scratch::new();
    write_radiance(&sunny(Layout::Panorama, 128), &scratch.path("sunny.hdr"));
    let flags = "sunny.hdr --exposure=1 --normalize=3 --ground=0.25 --tint=1,0.5,2 --sun-azimuth=90 --rotate=10";
    let run = |line: &str| scratch.run(&words(&format!("{line} {flags}")));
    let edits = run("--format=json").json()["edits"].clone();
    let steps = edits
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step.as_object().unwrap().keys().next().unwrap());
    assert!(steps.eq(["rotate", "sun_azimuth", "tint", "ground", "normalize", "exposure"]));
    assert_eq!(
        (&edits[2], &edits[5]),
        (&json!({"tint": [1.0, 0.5, 2.0]}), &json!({"exposure": 1.0}))
    );
    assert!((edits[1]["yaw_degrees"].as_f64().unwrap() + 50.0).abs() < 0.1);

    run("ibl --size=16 --out-dir=out");
    assert_eq!(
        serde_json::from_slice::<Value>(&scratch.read("out/manifest.json")).unwrap()["edits"],
        edits
    );
    assert_eq!(scratch.run(&words("out/env.sh9 --format=json")).json()["edits"], edits);
    for command in ["lights --count=2", "info"] {
        assert_eq!(run(&format!("{command} --format=json")).json()["edits"][2], edits[2]);
    }
    let maps = ["exr", "hdr", "png", "jpg"]
        .map(|it| format!("convert --to=cross --size=8 --format={it} -o -"));
    let others =
        ["convert --size=8 --format=ktx2 -o -", "--format=c", "--format=cmgen", "--format=table"];
    for command in maps.iter().map(String::as_str).chain(others) {
        assert!(
            String::from_utf8_lossy(&run(command).stdout).contains("tint 1,0.5,2"),
            "{command}"
        );
    }
    run("preview -o p.png");
    let plain = scratch.run(&words("cdf sunny.hdr -o -")).stdout;
    assert!(run("cdf -o -").stdout != plain);
    Ok(())
}

fn a_stored_bake_takes_the_edits_that_need_no_texels() -> Outcome {
    let scratch = Scratch::new();
    write_radiance(&sunny(Layout::Panorama, 256), &scratch.path("sunny.hdr"));
    scratch.run(&words("sunny.hdr --extract-sun -o sunny.sh9"));
    // Three bands hold all of this sky.
    let [direct, stored] = ["sunny.hdr --extract-sun", "sunny.sh9"].map(|input| {
        scratch
            .run(&words(&format!(
                "{input} --sun-azimuth=5 --tint=2,1,1 --normalize=1 --format=json"
            )))
            .json()
    });
    assert!(reference::error(&coefficients(&stored), &coefficients(&direct)) < 1e-3);
    assert!((stored["sun"]["azimuth_degrees"].as_f64().unwrap() - 5.0).abs() < 1e-3);
    for flag in ["--ground=0.2", "--suns=2", "--sun-near=0,0"] {
        scratch.fail(&["sunny.sh9", flag], 2, &[flag.split('=').next().unwrap(), "texels"]);
    }
    Ok(())
}

fn what_cannot_apply_is_said() -> Outcome {
    let scratch = Scratch::new();
    let plain = coefficients(&scratch.run(&words("sky.hdr --format=json")).json());
    let unturned = scratch.run(&words("sky.hdr --sun-azimuth=90 --format=json"));
    unturned.said(&["warning", "--sun-azimuth turned nothing"]);
    assert_eq!(coefficients(&unturned.json()), plain);
    let below = |d: DVec3| DVec3::splat(if d.y < 0.0 { 1.0 } else { 0.0 });
    write_radiance(&Sky::paint(Layout::Panorama, 8, below), &scratch.path("below.hdr"));
    scratch.run(&words("below.hdr --normalize=1")).said(&["--normalize has no effect"]);
    for flag in "--suns=0 --suns=17 --sun-near=0,91 --sun-near=5 --sun-azimuth=nan --tint=1,1 --tint=-1,1,1 --tint=0,0,0 --ground=128 --ground=0,2 --normalize=0 --normalize=inf".split(' ') {
        scratch.fail(&["sky.hdr", flag], 2, &[flag.split('=').next().unwrap()]);
    }
    Ok(())
}
