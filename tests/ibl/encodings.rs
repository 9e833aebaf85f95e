//! Suns that pass a texel format's range, and folders that are read back.

use serde_json::Value;
use shbake::glam::{DVec3, Vec3};
use shbake::ibl::{BakedFolder, Container, IblOptions, Mip, Part, TexelFormat};
use shbake::write::Engine;
use shbake::{ErrorKind, Layout, Warning, WarningKind};

use super::convolution::bake;
use crate::support::backends::Way;
use crate::support::command::Scratch;
use crate::support::ggx::{light, patch};
use crate::support::sky::{Sky, daylight, relative_error};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_sun_past_the_range_keeps_its_light_and_its_place,
        bc6h_keeps_a_suns_light,
        light_that_is_lost_gets_a_warning,
        any_level_of_light_is_kept_by_the_intensity,
        harmonics_inside_a_texture_share_its_intensity,
        a_skybox_clips_its_sun,
        every_kind_of_folder_is_read_back_in_the_maps_frame,
        version_1_still_opens,
        damaged_folders_are_refused,
    ]
}

fn store(sky: &Sky, change: impl FnOnce(&mut IblOptions)) -> (Scratch, Vec<Warning>) {
    let ibl = bake(Way::Cpu, &sky.environment(), |options| {
        (options.size, options.parts) = (64, Some(vec![Part::Specular]));
        change(options);
    });
    let (encoded, scratch) = (Way::Cpu.baker().encode_ibl(&ibl, "sky").unwrap(), Scratch::new());
    encoded.files.into_iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    (scratch, encoded.warnings)
}

fn a_sun_past_the_range_keeps_its_light_and_its_place() -> Outcome {
    let corner = DVec3::new(-1.0, 1.0, 1.0).normalize();
    let sky = Sky::paint(Layout::Panorama, 256, daylight).with_disc(
        corner,
        0.5,
        DVec3::new(2000.0, 1500.0, 600.0),
    );
    for format in [TexelFormat::Rgba16F, TexelFormat::Rgb9E5, TexelFormat::R11G11B10] {
        let (scratch, warnings) = store(&sky, |options| options.texel_format = Some(format));
        assert_eq!(warnings, []);
        for mip in BakedFolder::open(scratch.path("")).unwrap().specular {
            assert!(
                relative_error(light(mip.size, &mip.texels), sky.light()) < 0.01,
                "{format} {mip:?}"
            );
            let weighted =
                mip.texels.iter().enumerate().map(|(i, rgb)| {
                    patch(mip.size, i).0 * patch(mip.size, i).1 * f64::from(rgb[0])
                });
            assert!(weighted.sum::<DVec3>().angle_between(corner) < 0.01, "{format} {mip:?}");
        }
    }
    Ok(())
}

fn bc6h_keeps_a_suns_light() -> Outcome {
    for z in [0.1, 0.3, 0.5, 0.7] {
        let sun = DVec3::new(1.0, 0.2, z).normalize();
        let sky = Sky::paint(Layout::Panorama, 256, daylight).with_disc(
            sun,
            0.5,
            DVec3::new(17.0, 12.0, 3.5),
        );
        let (scratch, warnings) =
            store(&sky, |options| options.texel_format = Some(TexelFormat::Bc6h));
        let mirror = &BakedFolder::open(scratch.path("")).unwrap().specular[0];
        let error = relative_error(light(mirror.size, &mirror.texels), sky.light());
        assert!(error < 0.01 && warnings.is_empty(), "{z}: {error}");
    }
    Ok(())
}

/// Five bits of mantissa cannot hold this blue, however it is scaled.
fn light_that_is_lost_gets_a_warning() -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 8, |_| DVec3::new(0.5, 0.5, 1.015));
    let (_, warnings) = store(&sky, |options| options.texel_format = Some(TexelFormat::R11G11B10));
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(warning.kind() == WarningKind::LostLight && warning.to_string().contains("loses 1.5%"));
    Ok(())
}

fn any_level_of_light_is_kept_by_the_intensity() -> Outcome {
    let sun = DVec3::new(1.0, 0.6, 0.2).normalize();
    let day = |level: f64| {
        let sky = Sky::paint(Layout::Panorama, 256, |d| daylight(d) * level);
        sky.with_disc(sun, 0.27, DVec3::splat(25.0 * level))
    };
    let formats = [TexelFormat::Rgba16F, TexelFormat::Rgb9E5, TexelFormat::R11G11B10];
    let kinds = formats.map(|format| (Engine::Bevy, Some(format)));
    for (engine, format) in
        kinds.into_iter().chain([(Engine::Babylon, None), (Engine::Filament, None)])
    {
        // The second is daylight in cd/m², with a sun of 100,000 lux.
        for level in [1.0, 4000.0, 1e-9, 1e30] {
            let (sky, case) = (day(level), format!("{engine} {format:?} at {level}"));
            let (scratch, warnings) = store(&sky, |options| {
                (options.convention, options.texel_format) = (engine.into(), format);
            });
            assert_eq!(warnings, [], "{case}");
            let manifest: Value = serde_json::from_slice(&scratch.read("manifest.json")).unwrap();
            let intensity = manifest["intensity"].as_f64().unwrap();
            assert!(
                intensity.log2().fract() == 0.0 && (intensity == 1.0) == (level == 1.0),
                "{case}"
            );
            let mirror = &BakedFolder::open(scratch.path("")).unwrap().specular[0];
            assert!(
                relative_error(light(mirror.size, &mirror.texels), sky.light()) < 0.01,
                "{case}"
            );
            // Only RGBD, which ends at 255, has to make this sun any wider than a few texels.
            let widest = if engine == Engine::Babylon { 11.0 } else { 3.0 };
            assert!(sun_radius(mirror, 10.0 * level) < widest, "{case}");
        }
    }
    Ok(())
}

/// The radius in degrees of a disc with the area of the texels that are brighter than the sky.
fn sun_radius(cube: &Mip, sky: f64) -> f64 {
    let bright = cube.texels.iter().enumerate().filter(|(_, rgb)| f64::from(rgb[0]) > sky);
    let area: f64 = bright.map(|(i, _)| patch(cube.size, i).1).sum();
    (area / std::f64::consts::PI).sqrt().to_degrees()
}

fn harmonics_inside_a_texture_share_its_intensity() -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 8, |_| DVec3::splat(3e5));
    let (scratch, _) = store(&sky, |options| {
        (options.convention, options.parts) =
            (Engine::Filament.into(), Some(vec![Part::Specular, Part::Sh]));
    });
    let first_number = |text: &[u8]| -> f64 {
        let text = String::from_utf8_lossy(text);
        text.split(['(', ',', ' ']).find_map(|word| word.parse().ok()).unwrap()
    };
    // The value of the first key starts at byte 71, and the next power of two is 2¹⁹.
    assert!(
        (first_number(&scratch.read("sky_ibl.ktx")[71..120]) * 524288.0 / 3e5 - 1.0).abs() < 1e-5
    );
    assert!((first_number(&scratch.read("sh.txt")) / 3e5 - 1.0).abs() < 1e-5);
    Ok(())
}

/// A cube without roughnesses, and the folder's intensity. The reader of folders is made to take it for a mirror's mips.
pub fn read_as_mirror(scratch: &Scratch, part: &str) -> (Mip, f64) {
    let mut manifest: Value = serde_json::from_slice(&scratch.read("manifest.json")).unwrap();
    let mut cube = manifest[part].take();
    let is_babylons = cube["texel_format"] == "rgbd";
    let mips = if is_babylons { cube["size"].as_u64().unwrap().ilog2() + 1 } else { 1 };
    cube["roughness"] = vec![0; mips as usize].into();
    manifest["specular"] = cube;
    scratch.write("manifest.json", manifest.to_string());
    (
        BakedFolder::open(scratch.path("")).unwrap().specular.remove(0),
        manifest["intensity"].as_f64().unwrap(),
    )
}

fn a_skybox_clips_its_sun() -> Outcome {
    let sky =
        Sky::paint(Layout::Panorama, 512, daylight).with_disc(DVec3::X, 0.5, DVec3::splat(100.0));
    for engine in [Engine::Three, Engine::Filament, Engine::Babylon] {
        let (scratch, warnings) = store(&sky, |options| {
            (options.convention, options.parts) = (engine.into(), Some(vec![Part::Skybox]));
            options.skybox_size = Some(256);
        });
        assert_eq!(warnings, []);
        let (skybox, intensity) = &read_as_mirror(&scratch, "skybox");
        let peak = f64::from(skybox.texels.as_flattened().iter().copied().fold(0.0, f32::max));
        let largest = match engine {
            Engine::Babylon => 255.0,
            Engine::Filament => 64512.0,
            _ => 65504.0,
        };
        assert!((peak / intensity / largest - 1.0).abs() < 1e-6, "{engine}: {peak} / {intensity}");
        assert!(sun_radius(skybox, 10.0) < 1.1, "{engine}: {}", sun_radius(skybox, 10.0));
    }
    Ok(())
}

fn every_kind_of_folder_is_read_back_in_the_maps_frame() -> Outcome {
    let radiance = |d: DVec3| 1.5 + d;
    let sky = Sky::paint(Layout::Panorama, 64, radiance);
    let kinds = [
        (Engine::Filament, None, None),
        (Engine::Babylon, None, None),
        (Engine::DirectX, Some(Container::Exr), None),
        (Engine::PlayCanvas, None, None),
        (Engine::Gltf, None, None),
        (Engine::Blender, Some(Container::Exr), None),
        (Engine::Godot, Some(Container::Dds), None),
        (Engine::Unity, Some(Container::Dds), Some(TexelFormat::Bc6h)),
        (Engine::Three, None, Some(TexelFormat::Astc)),
        (Engine::Bevy, None, None),
    ];
    for kind @ (engine, container, texel_format) in kinds {
        let (scratch, _) = store(&sky, |options| {
            (options.convention, options.container, options.texel_format) =
                (engine.into(), container, texel_format);
            options.parts = None;
            // An ASTC block is one line of colours, so it needs smaller texels for this gradient.
            options.size *= if texel_format == Some(TexelFormat::Astc) { 2 } else { 1 };
        });
        let folder = BakedFolder::open(scratch.path("")).unwrap();
        for (_, d, _) in sky.each().step_by(37) {
            let found = folder.sample(&folder.specular[0], d.as_vec3()).as_dvec3();
            assert!(relative_error(found, radiance(d)) < 0.03, "{kind:?}: {found} at {d}");
        }
    }
    Ok(())
}

/// The sample map without its sun, for Bevy.
fn version_1_still_opens() -> Outcome {
    let folder =
        BakedFolder::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ibl/version-1")).unwrap();
    assert_eq!(
        folder.specular.iter().map(|mip| (mip.size, mip.roughness)).collect::<Vec<_>>(),
        [(16, 0.0), (8, 1.0)]
    );
    // What `examples/sun_and_sky.rs` paints.
    assert!(
        Vec3::from(folder.sun.unwrap().direction).angle_between(Vec3::new(0.7, 0.5, 0.5)) < 0.005
    );
    assert!(
        folder
            .sample(&folder.specular[0], Vec3::NEG_Y)
            .abs_diff_eq(Vec3::new(0.12, 0.11, 0.06), 0.002)
    );
    Ok(())
}

fn damaged_folders_are_refused() -> Outcome {
    let sky = Sky::paint(Layout::Panorama, 8, daylight);
    let kinds = [
        (Engine::Bevy, None, "specular.ktx2"),
        (Engine::Unity, Some(Container::Dds), "specular.dds"),
        (Engine::Filament, None, "sky_ibl.ktx"),
        (Engine::Babylon, None, "sky.env"),
        (Engine::Gltf, None, "specular_m1/px.png"),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (engine, container, texture) in kinds {
        let (scratch, _) = store(&sky, |options| {
            (options.size, options.convention, options.container) = (16, engine.into(), container)
        });
        for name in [texture, "manifest.json"] {
            let whole = scratch.read(name);
            for _ in 0..60 {
                scratch.write(name, &whole[..random.usize(..whole.len() - 16)]);
                let error = BakedFolder::open(scratch.path("")).unwrap_err();
                assert!(
                    error.kind() == ErrorKind::Corrupt && error.path().unwrap().ends_with(name),
                    "{error}"
                );
                let mut changed = whole.clone();
                changed[random.usize(..whole.len().min(300))] = random.u8(..);
                scratch.write(name, changed);
                let read = BakedFolder::open(scratch.path(""));
                assert!(
                    read.into_iter()
                        .flat_map(|folder| folder.specular)
                        .all(|mip| mip.texels.len() as u32 == 6 * mip.size * mip.size)
                );
            }
            scratch.write(name, whole);
        }
    }
    Ok(())
}
