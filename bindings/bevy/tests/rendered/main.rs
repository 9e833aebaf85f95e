//! A headless app draws a white sphere, beside a float64 reference of its light. It needs a Vulkan, Metal or
//! Direct3D 12 adapter, and lavapipe will do.

mod light;
mod stage;

use std::f32::consts::FRAC_PI_2;

use bevy::asset::RenderAssetUsages;
use bevy::light::{IrradianceVolume, Skybox};
use bevy::math::{DQuat, DVec3};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_shbake::{LiveSky, SkyLight, SunOf};
use shbake::write::{Engine, ProbeInput, ProbeSet, Volume};

use light::{Light, lobes, with_sun};
use stage::Stage;

const TOLERANCE: f64 = 0.03;

fn suns(stage: &mut Stage) -> usize {
    let world = stage.app.world_mut();
    world.query_filtered::<(), (With<DirectionalLight>, With<SunOf>)>().iter(world).count()
}

#[track_caller]
fn assert_lit_by(stage: &mut Stage, light: &Light, case: &str) {
    let error = stage.error_once_within(TOLERANCE, |stage| stage.sphere_error(light));
    println!("{case}: off by at most {:.1}%", 100.0 * error);
    assert!(error <= TOLERANCE, "{case}");
}

#[test]
fn a_baked_sky_lights_turns_reloads_and_goes() {
    let sky = Light::new(with_sun);
    let mut stage = Stage::new(AssetMode::Unprocessed, &[("sky.hdr", sky.radiance_file())]);
    let handle = stage.load("sky.hdr");
    stage.camera().insert(SkyLight { brightness: 1.0, ..SkyLight::new(handle) });
    assert_lit_by(&mut stage, &sky, "as loaded");
    assert_eq!(suns(&mut stage), 1);
    let shared = stage.camera().get::<SkyLight>().unwrap().clone();
    let second = stage.app.world_mut().spawn(shared).id();
    stage.app.update();
    assert_eq!(suns(&mut stage), 1, "a sky has its sun once");
    stage.app.world_mut().despawn(second);
    let mirrored = Light::new(|d| with_sun(d.with_z(-d.z)));
    assert!(stage.sphere_error(&mirrored) > 3.0 * TOLERANCE);

    let turn = Quat::from_rotation_y(1.0) * Quat::from_rotation_x(0.4);
    let back = turn.inverse().as_dquat();
    stage.camera().get_mut::<SkyLight>().unwrap().rotation = turn;
    assert_lit_by(&mut stage, &Light::new(|d| with_sun(back * d)), "turned");
    assert!(stage.background_error(|d| with_sun(back * d)) < TOLERANCE);

    let other = |d: DVec3| lobes(DVec3::new(d.y, d.z, d.x));
    stage.write("sky.hdr", Light::new(other).radiance_file());
    assert_lit_by(&mut stage, &Light::new(|d| other(back * d)), "reloaded");
    assert!(stage.background_error(|d| other(back * d)) < TOLERANCE);
    assert_eq!(suns(&mut stage), 0);

    stage.write("sky.hdr", sky.radiance_file());
    assert_lit_by(&mut stage, &Light::new(|d| with_sun(back * d)), "reloaded again");
    stage.camera().remove::<SkyLight>();
    stage.app.update();
    assert!(suns(&mut stage) == 0 && !stage.camera().contains::<Skybox>());
}

#[test]
fn a_processed_sky_is_baked_ahead() {
    let sky = Light::new(with_sun);
    let mut stage = Stage::new(AssetMode::Processed, &[("sky.hdr", sky.radiance_file())]);
    let handle = stage.load("sky.hdr");
    stage.camera().insert(SkyLight { brightness: 1.0, ..SkyLight::new(handle) });
    assert_lit_by(&mut stage, &sky, "processed");
    assert!(stage.processed("sky.hdr")[1..].starts_with(b"KTX 20"));
}

/// A cube as a `Skybox` takes it, which mirrors z.
fn cube(light: impl Fn(DVec3) -> DVec3) -> Image {
    const SIZE: u32 = 64;
    let texel = |index: u32| {
        let [s, t] = [index % SIZE, index / SIZE % SIZE]
            .map(|at| f64::from(2 * at + 1) / f64::from(SIZE) - 1.0);
        let faces = [
            [1.0, -t, -s],
            [-1.0, -t, s],
            [s, 1.0, t],
            [s, -1.0, -t],
            [s, -t, 1.0],
            [-s, -t, -1.0],
        ];
        let [x, y, z] = faces[(index / SIZE / SIZE) as usize];
        light(DVec3::new(x, y, -z).normalize()).as_vec3().extend(1.0).to_array()
    };
    Image::new(
        Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 6 },
        TextureDimension::D2,
        (0..6 * SIZE * SIZE).flat_map(texel).flat_map(f32::to_le_bytes).collect(),
        TextureFormat::Rgba32Float,
        RenderAssetUsages::all(),
    )
}

#[test]
fn a_live_sky_is_followed_as_it_turns() {
    let mut stage = Stage::new(AssetMode::Unprocessed, &[]);
    let image = stage.app.world_mut().resource_mut::<Assets<Image>>().add(cube(lobes));
    stage.camera().insert(LiveSky { brightness: 1.0, size: 32, ..LiveSky::new(image.clone()) });
    assert_lit_by(&mut stage, &Light::new(lobes), "without a sun");
    for (angle, frames, extract_sun) in [(0.0, 1, true), (FRAC_PI_2, 3, true), (4.0, 1, false)] {
        let turned = move |d| with_sun(DQuat::from_rotation_y(angle.into()) * d);
        stage.app.world_mut().resource_mut::<Assets<Image>>().insert(&image, cube(turned)).unwrap();
        let live =
            LiveSky { frames, extract_sun, ..stage.camera().get::<LiveSky>().unwrap().clone() };
        stage.camera().insert(live);
        assert_lit_by(&mut stage, &Light::new(turned), &format!("turned by {angle}"));
        assert_eq!(suns(&mut stage), usize::from(extract_sun));
    }
    stage.camera().insert(Skybox::default()).remove::<LiveSky>();
    stage.app.update();
    assert!(
        stage.camera().contains::<Skybox>() && !stage.camera().contains::<EnvironmentMapLight>()
    );
}

/// With x and y swapped in the file, the same cells are lit wrongly.
#[test]
fn a_volume_lights_each_of_its_cells() {
    let light_of = |probe: u32| {
        let step = f64::from(probe);
        let colour = DVec3::new(1.0 + step, 13.0 - step, 2.0 + (5.0 * step) % 7.0);
        Light::new(move |d| {
            colour * (1.0 + d.dot(DVec3::new(0.4 * step.cos(), 0.3, 0.4 * step.sin())))
        })
    };
    let lights = Vec::from_iter((0..12).map(light_of));
    let volume = |grid| {
        let inputs =
            lights.iter().map(|light| ProbeInput::new("probe", light.harmonics(), None)).collect();
        let set = ProbeSet::join(inputs, Some(Engine::Bevy.into()), Some(grid)).unwrap();
        Volume::new(set.convention).unwrap().to_bytes(&set.lighting).unwrap()
    };
    let files = [("right.ktx2", volume([3, 2, 2])), ("swapped.ktx2", volume([2, 3, 2]))];
    let mut stage = Stage::new(AssetMode::Unprocessed, &files);
    let probe = stage.app.world_mut().spawn_empty().id();
    let (counts, side) = (Vec3::new(3.0, 2.0, 2.0), 1000.0);
    for (file, is_right) in [("right.ktx2", true), ("swapped.ktx2", false)] {
        let voxels = stage.load(file);
        stage.app.world_mut().entity_mut(probe).insert(IrradianceVolume {
            voxels,
            intensity: 1.0,
            ..default()
        });
        let mut worst = 0.0f64;
        for (index, light) in (0u8..).zip(&lights) {
            // The box moves, so that this cell's centre is at the sphere.
            let cell = Vec3::from([index % 3, index / 3 % 2, index / 6].map(f32::from));
            let place = Transform::from_translation((counts / 2.0 - cell - 0.5) * side)
                .with_scale(counts * side);
            stage.app.world_mut().entity_mut(probe).insert(place);
            let error = match index {
                0 if is_right => {
                    stage.error_once_within(TOLERANCE, |stage| stage.axes_error(light))
                }
                _ => stage.axes_error(light),
            };
            worst = worst.max(error);
            if worst > 2.0 * TOLERANCE {
                break;
            }
        }
        println!("{file}: off by at most {:.1}%", 100.0 * worst);
        assert_eq!(worst <= TOLERANCE, is_right, "{file}");
    }
}
