//! The prefilter against brute-force float64 convolution.

use std::f64::consts::PI;
use std::sync::OnceLock;

use shbake::glam::{DMat3, DVec3};
use shbake::ibl::{Ibl, IblOptions, Mip, Part, Quality};
use shbake::write::Engine;
use shbake::{Environment, Layout, ReadOptions};

use crate::support::backends::{Way, both_devices};
use crate::support::ggx::{Expected, REAL_MAPS, light, patch};
use crate::support::sky::{LAYOUTS, Sky, daylight, relative_error, wide};
use crate::support::{self, Outcome, Trial};

pub fn all() -> Vec<Trial> {
    both_devices![
        real_maps_match_brute_force,
        the_engines_own_roughnesses_match_brute_force,
        a_blurred_skybox_matches_brute_force,
        a_constant_map_stays_constant,
        narrow_lobes_keep_a_gradient,
        a_sun_leaves_a_smooth_lobe_in_every_layout,
        an_extracted_sun_stays_in_the_skybox_alone,
    ]
}

pub fn bake(way: Way, environment: &Environment<'_>, change: impl FnOnce(&mut IblOptions)) -> Ibl {
    let mut options = IblOptions::default();
    change(&mut options);
    let ibl = way.baker().ibl(environment, &options).unwrap();
    way.assert_ran(&ibl.report);
    ibl
}

/// Narrow lobes span the fewest cells, so their sums are the least sure.
fn narrow_lobes_keep_a_gradient(way: Way) -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 1024, |d| 1.0 + d);
    for blur in [0.01, 0.13] {
        let ibl = bake(way, &sky.environment(), |options| {
            (options.parts, options.skybox_size) = (Some(vec![Part::Skybox]), Some(64));
            options.skybox_blur = blur;
        });
        for (i, &rgb) in ibl.skybox.unwrap().texels.iter().enumerate() {
            // A lobe this narrow flattens the gradient by under 1%.
            let off = (wide(rgb) - 1.0 - patch(64, i).0).abs().max_element();
            assert!(off < 0.012, "{blur} at {i}: {off}");
        }
    }
    Ok(())
}

fn real_maps_match_brute_force(way: Way) -> Outcome {
    static EXPECTED: [OnceLock<Vec<Expected>>; 2] = [const { OnceLock::new() }; 2];
    for (name, expected) in REAL_MAPS.into_iter().zip(&EXPECTED) {
        let path = support::corpus()?.join(name);
        let (sky, environment) =
            (Sky::open(&path), Environment::open(&path, &ReadOptions::default()).unwrap());
        let ibl = bake(way, &environment, |_| ());
        let shapes: Vec<_> = ibl.specular.iter().map(|mip| (mip.size, mip.roughness)).collect();
        assert_eq!(shapes, [0u8, 1, 2, 3, 4, 5, 6].map(|mip| (256 >> mip, f32::from(mip) / 6.0)));
        let rough: Vec<&Mip> = ibl.specular[1..].iter().chain(&ibl.diffuse).collect();
        let expected = expected.get_or_init(|| {
            rough.iter().map(|mip| Expected::new(&sky, mip.size, mip.roughness, |d| d)).collect()
        });
        for (mip, expected) in rough.iter().zip(expected) {
            let error = expected.relative_rms_error(&mip.texels);
            let drift = relative_error(light(mip.size, &mip.texels), sky.light());
            println!(
                "{name} {mip:?}: RMS error {:.2}%, mean off by {:.2}%",
                100.0 * error,
                100.0 * drift
            );
            assert!(error <= 0.005 && drift <= 0.005, "{name} {mip:?}");
        }
        let fast = bake(way, &environment, |options| options.quality = Quality::Fast);
        for (mip, expected) in fast.specular[1..].iter().chain(&fast.diffuse).zip(expected) {
            let error = expected.relative_rms_error(&mip.texels);
            println!("{name} {mip:?}, fast: RMS error {:.2}%", 100.0 * error);
            assert!(error <= 0.02, "{name} {mip:?}");
        }
        for sharp in [&ibl.specular[0], ibl.skybox.as_ref().unwrap()] {
            assert!(relative_error(light(sharp.size, &sharp.texels), sky.light()) <= 0.005);
        }
    }
    Ok(())
}

/// Their first rough mips are far narrower than the default's.
fn the_engines_own_roughnesses_match_brute_force(way: Way) -> Outcome {
    let path = support::corpus()?.join(REAL_MAPS[0]);
    let (sky, environment) =
        (Sky::open(&path), Environment::open(&path, &ReadOptions::default()).unwrap());
    for (engine, size) in [(Engine::Filament, 256), (Engine::Babylon, 256), (Engine::Unity, 512)] {
        let ibl = bake(way, &environment, |options| {
            options.convention = engine.into();
            (options.size, options.parts) = (size, Some(vec![Part::Specular]));
        });
        let to_source = source_of(&ibl.specular[0], &sky);
        for mip in &ibl.specular[1..] {
            let error = Expected::new(&sky, mip.size, mip.roughness, &to_source)
                .relative_rms_error(&mip.texels);
            println!("{engine} {mip:?}: RMS error {:.2}%", 100.0 * error);
            assert!(error <= 0.005, "{engine} {mip:?}: {error}");
        }
    }
    Ok(())
}

/// The swap of axes that takes the brightest texel of a mirror's cube to that of its map.
fn source_of(mirror: &Mip, sky: &Sky) -> impl Fn(DVec3) -> DVec3 + Sync + use<> {
    let sun = sky.each().max_by(|a, b| a.0.x.total_cmp(&b.0.x)).unwrap().1;
    let brightest = (0..mirror.texels.len())
        .max_by(|&a, &b| mirror.texels[a][0].total_cmp(&mirror.texels[b][0]));
    let shown = patch(mirror.size, brightest.unwrap()).0;
    let level = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
    let mut swaps = level.into_iter().flat_map(|x| level.map(|z| DMat3::from_cols(x, DVec3::Y, z)));
    let swap = swaps.find(|swap| (*swap * shown).distance(sun) < 0.02).unwrap();
    move |d| swap * d
}

/// It is convolved at a smaller size, and enlarged.
fn a_blurred_skybox_matches_brute_force(way: Way) -> Outcome {
    let sun = DVec3::new(1.0, 0.05, 0.1).normalize();
    let sky = Sky::paint(Layout::Panorama, 256, daylight).with_disc(sun, 0.5, DVec3::splat(50.0));
    for blur in [0.28, 1.0] {
        let ibl = bake(way, &sky.environment(), |options| {
            (options.parts, options.skybox_size) = (Some(vec![Part::Skybox]), Some(256));
            options.skybox_blur = blur;
        });
        let skybox = ibl.skybox.unwrap();
        assert_eq!((skybox.size, skybox.roughness), (256, blur));
        let error = Expected::new(&sky, 256, blur, |d| d).relative_rms_error(&skybox.texels);
        println!("{blur}: RMS error {:.2}%", 100.0 * error);
        assert!(error <= 0.005, "{blur}: {error}");
    }
    Ok(())
}

fn a_constant_map_stays_constant(way: Way) -> Outcome {
    let colour = DVec3::new(0.25, 3.0, 1000.0);
    for (layout, size) in [(Layout::Panorama, 1), (Layout::Strip, 20), (Layout::Angular, 30)] {
        let sky = Sky::paint(layout, size, |_| colour);
        let ibl = bake(way, &sky.environment(), |options| {
            (options.size, options.skybox_blur) = (32, 0.3);
            options.parts = Some(vec![Part::Specular, Part::Diffuse, Part::Skybox]);
        });
        for mip in ibl.specular.iter().chain(&ibl.diffuse).chain(&ibl.skybox) {
            let off = mip.texels.iter().map(|&rgb| (wide(rgb) / colour - 1.0).abs().max_element());
            assert!(
                off.clone().all(|off| off < 1e-4),
                "{layout} {mip:?}: {}",
                off.fold(0.0, f64::max)
            );
        }
    }
    Ok(())
}

/// Every texel is compared, so a firefly, a ghost or a seam anywhere would show.
fn a_sun_leaves_a_smooth_lobe_in_every_layout(way: Way) -> Outcome {
    let corner = DVec3::new(1.0, 1.02, 0.97).normalize();
    for layout in LAYOUTS {
        let sky = Sky::paint(layout, 400, |_| DVec3::ONE).with_disc(
            corner,
            0.5,
            DVec3::new(900.0, 700.0, 400.0),
        );
        let sun: Vec<_> = sky
            .each()
            .filter(|(rgb, ..)| rgb.x > 1.0)
            .map(|(rgb, d, area)| (rgb - 1.0, d, area))
            .collect();
        let ibl = bake(way, &sky.environment(), |options| {
            (options.size, options.parts) = (64, Some(vec![Part::Specular]))
        });
        for mip in &ibl.specular[1..] {
            let lobe = |cos: f64| {
                cos.max(0.0)
                    / ((1.0 + cos) / 2.0 * (f64::from(mip.roughness).powi(4) - 1.0) + 1.0).powi(2)
            };
            let whole =
                (0..20_000).map(|i| lobe((f64::from(i) + 0.5) / 20_000.0)).sum::<f64>() * 2.0 * PI
                    / 20_000.0;
            for (i, &rgb) in mip.texels.iter().enumerate() {
                let normal = patch(mip.size, i).0;
                let exact = sun
                    .iter()
                    .map(|&(rgb, d, area)| rgb * area * lobe(normal.dot(d)))
                    .sum::<DVec3>()
                    / whole
                    + 1.0;
                // The edge of the sun's disc is lost where it sets, which a relative bound cannot take.
                let is_setting = normal.dot(corner).abs() < 0.02;
                assert!(
                    is_setting || relative_error(wide(rgb), exact) < 0.02,
                    "{layout} {mip:?} {i}: {rgb:?}, not {exact}"
                );
            }
        }
    }
    Ok(())
}

fn an_extracted_sun_stays_in_the_skybox_alone(way: Way) -> Outcome {
    let clear = Sky::paint(Layout::Panorama, 128, daylight);
    let (rest, sunlight) = (2.0 * clear.light(), DVec3::new(9.0, 7.0, 4.0));
    let sky = clear.with_disc(DVec3::X, 2.0, sunlight);
    let ibl = bake(way, &sky.environment(), |options| {
        (options.size, options.light.extract_sun) = (16, true);
        (options.adjustments.exposure, options.adjustments.rotate) = (1.0, [90.0, 0.0, 0.0]);
    });
    for mip in ibl.specular.iter().chain(&ibl.diffuse) {
        assert!(relative_error(light(mip.size, &mip.texels), rest) < 0.005, "{mip:?}");
    }
    let (skybox, probe) = (ibl.skybox.unwrap(), &ibl.lighting.probes[0]);
    assert!(relative_error(light(skybox.size, &skybox.texels), rest + 2.0 * sunlight) < 0.005);
    assert!(wide(probe.sun.unwrap().direction).distance(DVec3::NEG_Z) < 1e-3);
    let brightest = (0..skybox.texels.len())
        .max_by(|&a, &b| skybox.texels[a][0].total_cmp(&skybox.texels[b][0]));
    assert!(patch(skybox.size, brightest.unwrap()).0.distance(DVec3::NEG_Z) < 0.04);
    let diffuse = ibl.diffuse.unwrap();
    for (i, &rgb) in diffuse.texels.iter().enumerate() {
        let from_sh = probe.sh.irradiance(patch(diffuse.size, i).0.as_vec3()).as_dvec3() / PI;
        assert!(relative_error(wide(rgb), from_sh) < 0.005);
    }
    Ok(())
}
