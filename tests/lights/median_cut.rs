//! The median cut.

use std::f64::consts::PI;

use shbake::glam::DVec3;
use shbake::lights::CutOptions;
use shbake::{Environment, Layout, Light, ReadOptions};

use crate::support::backends::{Way, every_way};
use crate::support::reference;
use crate::support::sky::{LAYOUTS, LUMINANCE, Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    every_way![
        any_count_keeps_all_the_light,
        an_even_sky_is_shared_evenly,
        a_sun_passes_its_share_on,
        lights_run_out_only_with_lit_texels,
        real_maps_keep_their_harmonics,
    ]
}

fn cut(way: Way, environment: &Environment<'_>, count: u32) -> Vec<Light> {
    let cut = way.baker().lights(environment, &CutOptions::new(count)).unwrap();
    way.assert_ran(&cut.report);
    assert!(cut.lights.iter().all(|light| (wide(light.direction).length() - 1.0).abs() < 1e-6));
    cut.lights
}

fn total(lights: &[Light]) -> DVec3 {
    lights.iter().map(|light| wide(light.irradiance)).sum()
}

fn harmonics(lights: &[Light]) -> Vec<DVec3> {
    let term =
        |i, light: &Light| wide(light.irradiance) * reference::basis(i, wide(light.direction));
    (0..9).map(|i| lights.iter().map(|light| term(i, light)).sum()).collect()
}

fn any_count_keeps_all_the_light(way: Way) -> Outcome {
    // The two large maps are cut in cells of 2×2 texels, which do not divide them.
    for (layout, size) in LAYOUTS.into_iter().zip([555, 1010, 100, 100, 100]) {
        let sky = Sky::paint(layout, size, daylight).with_disc(
            DVec3::new(0.6, 0.8, 0.0),
            3.0,
            DVec3::new(3.0, 2.0, 1.0),
        );
        let expected: Vec<DVec3> =
            way.bake(&sky.environment(), 3).sh().coefficients().iter().copied().map(wide).collect();
        for count in [1, 5, 256, 4096] {
            let lights = cut(way, &sky.environment(), count);
            assert_eq!(lights.len(), count as usize, "{layout}");
            assert!(relative_error(total(&lights), sky.light()) <= 1e-4, "{layout}, {count}");
            if count == 1 {
                let centroid: DVec3 =
                    sky.each().map(|(rgb, d, area)| d * area * LUMINANCE.dot(rgb)).sum();
                assert!(
                    wide(lights[0].direction).distance(centroid.normalize()) < 1e-4,
                    "{layout}"
                );
            }
            if count >= 256 {
                assert!(
                    reference::error(&harmonics(&lights), &expected) <= 0.02,
                    "{layout}, {count}"
                );
            }
        }
    }
    Ok(())
}

fn an_even_sky_is_shared_evenly(way: Way) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 360, |_| DVec3::ONE);
    for count in [2, 3, 7, 12, 32] {
        for light in cut(way, &sky.environment(), count) {
            let share = wide(light.irradiance) * f64::from(count) / (4.0 * PI);
            assert!(relative_error(share, DVec3::ONE) < 0.03, "{count}: {light:?}");
        }
    }
    Ok(())
}

fn a_sun_passes_its_share_on(way: Way) -> Outcome {
    let mut sky = Sky::paint(Layout::Panorama, 128, |_| DVec3::ONE);
    sky.texels[10_000] = [1e7; 3];
    let lights = cut(way, &sky.environment(), 65);
    assert!(wide(lights[0].direction).distance(sky.patches[10_000].unwrap().0) < 1e-4);
    for light in &lights[1..] {
        assert!(f64::from(light.irradiance[0]) < 2.0 * 4.0 * PI / 64.0, "{light:?}");
    }
    Ok(())
}

fn lights_run_out_only_with_lit_texels(way: Way) -> Outcome {
    for (layout, size) in [(Layout::Panorama, 20), (Layout::Panorama, 1100), (Layout::Strip, 1010)]
    {
        let mut sky = Sky::paint(layout, size, |_| DVec3::ZERO);
        assert_eq!(cut(way, &sky.environment(), 8), []);
        let (width, count) = (sky.width as usize, sky.texels.len());
        let lit: Vec<usize> =
            (0..36).map(|i| (5 + i / 6) * width + 7 + i % 6).chain([0, count - 1]).collect();
        for (brightness, &i) in (1u8..).zip(&lit) {
            sky.texels[i] = [f32::from(brightness).powi(4); 3];
        }
        for (asked, given) in [(30, 30), (38, 38), (500, 38)] {
            let lights = cut(way, &sky.environment(), asked);
            assert_eq!(lights.len(), given, "{layout} {size}");
            assert!(relative_error(total(&lights), sky.light()) <= 1e-4);
            let has_a_light = |&i: &usize| {
                lights
                    .iter()
                    .any(|light| wide(light.direction).distance(sky.patches[i].unwrap().0) < 1e-5)
            };
            assert!(given < lit.len() || lit.iter().all(has_a_light));
        }
    }
    Ok(())
}

fn real_maps_keep_their_harmonics(way: Way) -> Outcome {
    let corpus = support::corpus()?;
    let expected: serde_json::Value =
        serde_json::from_slice(&std::fs::read(corpus.join("expected.json")).unwrap()).unwrap();
    for name in [
        "spruit_sunrise_1k.hdr",
        "small_hangar_01_1k.exr",
        "grace_cross.hdr",
        "KernerEnvLatLong.exr",
    ] {
        let environment = Environment::open(corpus.join(name), &ReadOptions::default()).unwrap();
        let (found, expected) = (
            harmonics(&cut(way, &environment, 256)),
            crate::support::command::coefficients(&expected[name]),
        );
        assert!(reference::error(&found[..1], &expected[..1]) <= 1e-4, "{name}");
        println!(
            "{name}: 256 lights are off by {:.2}%",
            100.0 * reference::error(&found, &expected)
        );
        assert!(reference::error(&found, &expected) <= 0.02, "{name}");
    }
    Ok(())
}
