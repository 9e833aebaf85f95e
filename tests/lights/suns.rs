//! Suns that are hard to tell, and several lights in one map.

use shbake::glam::DVec3;
use shbake::{BakeOptions, Baked, Edits, Layout, Light, WarningKind};

use crate::ibl::loaders::write_radiance;
use crate::support::backends::{Way, both_devices};
use crate::support::command::{Scratch, words};
use crate::support::sky::{Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial, reference, scene, trials};

const SUNLIGHT: DVec3 = DVec3::new(9.0, 7.0, 4.0);

pub fn all() -> Vec<Trial> {
    support::joined([
        both_devices![a_hotter_texel_does_not_replace_the_sun, three_lamps_are_three_lights],
        trials![
            flares_clipping_and_cloud_leave_the_sun_where_it_is,
            a_glow_is_no_second_light,
            a_lamp_can_be_pointed_at,
            a_ground_hides_what_is_below_it,
            every_output_carries_all_lights,
        ],
    ])
}

pub fn toward(azimuth: f64, elevation: f64) -> DVec3 {
    let (around, up) = (azimuth.to_radians(), elevation.to_radians());
    DVec3::new(around.cos() * up.cos(), up.sin(), -around.sin() * up.cos())
}

fn bake(way: Way, sky: &Sky, edit: impl FnOnce(&mut Edits)) -> Baked {
    let mut options = BakeOptions::default();
    edit(&mut options);
    let baked = way.baker().bake(&sky.environment(), &options).unwrap();
    way.assert_ran(&baked.report);
    baked
}

fn suns_of(baked: &Baked) -> Vec<Light> {
    baked.lighting.probes[0].suns().collect()
}

fn degrees_off(sun: &Light, direction: DVec3) -> f64 {
    wide(sun.direction).distance(direction).to_degrees()
}

fn a_hotter_texel_does_not_replace_the_sun(way: Way) -> Outcome {
    let centre = toward(40.0, 25.0);
    let sizes: &[_] =
        if way == Way::Cpu { &[(256, 2.0), (512, 8.0), (1024, 40.0)] } else { &[(256, 2.0)] };
    for &(size, hotter) in sizes {
        let clean = Sky::paint(Layout::Panorama, size, daylight).with_disc(centre, 0.8, SUNLIGHT);
        let peak = clean.each().map(|(rgb, ..)| rgb).fold(DVec3::ZERO, DVec3::max);
        for away in [2.0, 4.0, 5.5] {
            let place = toward(40.0, 25.0 + away);
            let nearness = clean.each().map(|(_, d, _)| d.dot(place)).enumerate();
            let index = nearness.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0;
            let mut sky =
                Sky { texels: clean.texels.clone(), patches: clean.patches.clone(), ..clean };
            sky.texels[index] = (peak * hotter).as_vec3().into();

            let baked = bake(way, &sky, |edits| edits.extract_sun = true);
            let sun = suns_of(&baked)[0];
            let error = relative_error(wide(sun.irradiance), SUNLIGHT);
            assert!(degrees_off(&sun, centre) < 0.6 && error < 0.1, "{size}, {away}°: {sun:?}");
            // The glint stays in the map.
            let rest = scene::rows(baked.sh())[0] * (4.0 * std::f64::consts::PI).sqrt();
            assert!(relative_error(rest + wide(sun.irradiance), sky.light()) < 1e-4);
        }
    }
    Ok(())
}

fn flares_clipping_and_cloud_leave_the_sun_where_it_is() -> Outcome {
    let centre = toward(200.0, 30.0);
    let from_sun = move |d: DVec3| d.angle_between(centre).to_degrees();
    let glow = move |d: DVec3, width: f64| (-0.5 * (from_sun(d) / width).powi(2)).exp();
    let paint =
        |more: &dyn Fn(DVec3) -> f64| Sky::paint(Layout::Panorama, 384, |d| daylight(d) + more(d));
    let streak =
        |d: DVec3| if (d.y - centre.y).abs() < 0.005 && from_sun(d) < 25.0 { 150.0 } else { 0.0 };
    let ghosts = [5.0, 9.0, 14.0].into_iter().fold(paint(&|_| 0.0), |sky, away| {
        sky.with_disc(toward(200.0, 30.0 - away), 0.3, SUNLIGHT * 0.25)
    });
    let skies = [
        ("a streak", paint(&streak).with_disc(centre, 0.8, SUNLIGHT), Some(SUNLIGHT)),
        ("ghosts", ghosts.with_disc(centre, 0.8, SUNLIGHT), Some(SUNLIGHT)),
        ("clipped at 60", paint(&|d| (5000.0 * glow(d, 1.0)).min(60.0)), None),
        ("clipped at 10", paint(&|d| (500.0 * glow(d, 1.5)).min(10.0)), None),
        ("thin cloud", paint(&|d| 80.0 * glow(d, 3.0) + 4.0 * glow(d, 15.0)), None),
        ("thicker cloud", paint(&|d| 14.0 * glow(d, 4.0)), None),
    ];
    for (case, sky, irradiance) in skies {
        let suns = suns_of(&bake(Way::Cpu, &sky, |edits| edits.extract_sun = true));
        assert!(suns.first().is_some_and(|sun| degrees_off(sun, centre) < 0.6), "{case}: {suns:?}");
        let error = irradiance.map_or(0.0, |it| relative_error(wide(suns[0].irradiance), it));
        assert!(error < 0.1, "{case}: {suns:?}");
    }
    Ok(())
}

/// Azimuth, elevation, radius and irradiance. The weakest has the hottest texels.
const LAMPS: [(f64, f64, f64, DVec3); 3] = [
    (300.0, 40.0, 4.0, DVec3::new(30.0, 28.0, 25.0)),
    (180.0, 10.0, 2.5, DVec3::new(3.0, 5.0, 9.0)),
    (20.0, 70.0, 0.7, DVec3::new(2.0, 1.0, 0.5)),
];

fn studio(layout: Layout) -> Sky {
    LAMPS.iter().fold(Sky::paint(layout, 256, daylight), |sky, &(around, up, radius, light)| {
        sky.with_disc(toward(around, up), radius, light)
    })
}

fn three_lamps_are_three_lights(way: Way) -> Outcome {
    for layout in [Layout::Panorama, Layout::Strip] {
        let (sky, clear) = (studio(layout), Sky::paint(layout, 256, daylight));
        let baked = bake(way, &sky, |edits| edits.suns = Some(5));
        assert_eq!(suns_of(&baked).len(), 3, "{:?}", suns_of(&baked));
        for (sun, (around, up, _, light)) in suns_of(&baked).iter().zip(LAMPS) {
            assert!(degrees_off(sun, toward(around, up)) < 0.1, "{sun:?}");
            assert!(relative_error(wide(sun.irradiance), light) < 0.02, "{sun:?}");
            let place = [sun.azimuth_degrees(), sun.elevation_degrees()].map(f64::from);
            assert!((place[0] - around).abs() < 0.3 && (place[1] - up).abs() < 0.1, "{place:?}");
        }
        let expected = reference::project(layout, clear.width, &clear.texels, 2);
        assert!(reference::error(&scene::rows(baked.sh())[..4], &expected) < 0.02);
        assert_eq!(suns_of(&bake(way, &sky, |edits| edits.suns = Some(2))), suns_of(&baked)[..2]);
    }
    Ok(())
}

fn a_glow_is_no_second_light() -> Outcome {
    let centre = toward(90.0, 20.0);
    let glow = |d: DVec3| 3000.0 / (1.0 + d.angle_between(centre).to_degrees()).powi(2);
    let sky = Sky::paint(Layout::Panorama, 256, |d| daylight(d) + glow(d));
    let sky = sky.with_disc(centre, 0.5, 30.0 * SUNLIGHT);
    assert_eq!(suns_of(&bake(Way::Cpu, &sky, |edits| edits.suns = Some(16))).len(), 1);
    Ok(())
}

fn a_lamp_can_be_pointed_at() -> Outcome {
    let sky = studio(Layout::Panorama);
    let pointed = |near, more: fn(&mut Edits)| {
        bake(Way::Cpu, &sky, |edits| {
            edits.sun_near = Some(near);
            more(edits);
        })
    };
    // It is looked for before the turn.
    let turned = suns_of(&pointed([-170.0, 18.0], |edits| edits.rotate[0] = 90.0));
    assert!(turned.len() == 1 && degrees_off(&turned[0], toward(270.0, 10.0)) < 0.1);
    let all = suns_of(&pointed([0.0, 75.0], |edits| {
        (edits.suns, edits.sun_azimuth) = (Some(3), Some(0.0))
    }));
    assert_eq!(
        Vec::from_iter(all.iter().map(|sun| sun.azimuth_degrees().round())),
        [0.0, 280.0, 160.0]
    );

    let sky = studio(Layout::Panorama).with_disc(toward(300.0, 53.0), 1.0, SUNLIGHT / 4.0);
    let nearer = suns_of(&bake(Way::Cpu, &sky, |edits| edits.sun_near = Some([300.0, 52.0])));
    assert!(degrees_off(&nearer[0], toward(300.0, 53.0)) < 0.1);

    let missed = pointed([100.0, 10.0], |_| {});
    assert!(suns_of(&missed).is_empty() && missed.report.warnings[0].kind() == WarningKind::NoSun);
    Ok(())
}

fn a_ground_hides_what_is_below_it() -> Outcome {
    let sky =
        Sky::paint(Layout::Panorama, 256, daylight).with_disc(toward(50.0, 0.0), 4.0, SUNLIGHT);
    let sky = sky.with_disc(toward(150.0, -20.0), 2.0, 2.0 * SUNLIGHT);
    let suns = suns_of(&bake(Way::Cpu, &sky, |edits| {
        (edits.suns, edits.ground) = (Some(2), Some([0.2; 3]))
    }));
    // The centroid of half a disc is 4r/3π from its edge.
    assert!(suns.len() == 1 && degrees_off(&suns[0], toward(50.0, 1.7)) < 0.1, "{suns:?}");
    assert!(relative_error(wide(suns[0].irradiance), SUNLIGHT / 2.0) < 0.01, "{suns:?}");
    Ok(())
}

fn every_output_carries_all_lights() -> Outcome {
    let scratch = Scratch::new();
    write_radiance(&studio(Layout::Panorama), &scratch.path("studio.hdr"));
    let run = |line: &str| scratch.run(&words(&format!("{line} studio.hdr --suns=4")));
    let text = |name: &str| String::from_utf8(scratch.read(name)).unwrap();

    let json = run("--format=json").json();
    assert_eq!((json["suns"].as_array().unwrap().len(), &json["suns"][0]), (3, &json["sun"]));
    assert!((json["suns"][1]["azimuth_degrees"].as_f64().unwrap() - 180.0).abs() < 0.1);
    run("-o s.sh9 -o s.h -o s.txt -o s.cs --symbol=sky");
    assert_eq!(scratch.run(&words("s.sh9 --format=json")).json(), json);
    assert!(text("s.h").contains("sky_sun4_irradiance[3] = {0.0f, 0.0f, 0.0f}"));
    assert!(text("s.txt").contains("// sun3 direction") && text("s.cs").contains("Sun3Forward"));
    assert_eq!(run("lights --count=2 --format=json").json()["lights"][2], json["suns"][2]);
    assert_eq!(run("info --format=json").json()["suns"], json["suns"]);
    run("convert --to=cross --size=8 -o x.exr").said(&["sun 3 that was taken out", "3 of the 4"]);

    for (engine, file, mark) in [
        ("three", "environment.js", "{ color: ["),
        ("godot", "environment.tscn", "DirectionalLight3D"),
        ("blender", "environment.py", "    Sun(("),
        ("gltf", "environment.gltf", "\"directional\""),
        ("bevy", "manifest.json", "      \"forward\""),
    ] {
        run(&format!("ibl --for={engine} --size=16 --out-dir=out"));
        assert_eq!(text(&format!("out/{file}")).matches(mark).count(), 3, "{engine}");
    }
    for input in ["out", "s.sh9"] {
        scratch.run(&["preview", input, "-o", "p.png"]);
        let picture = image::open(scratch.path("p.png")).unwrap().into_rgb8();
        for (around, up, ..) in LAMPS {
            let x = 16 + ((540.0 - around) % 360.0 / 360.0 * 1024.0) as u32;
            let y = 64 + ((90.0 - up) / 180.0 * 512.0) as u32;
            assert!(
                (8..40).any(|step| picture[(x + step, y)].0 == [255, 217, 26]),
                "{input} {around}"
            );
        }
    }
    Ok(())
}
