//! An app without a window, with a camera that looks at a white sphere.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::camera::{Exposure, Hdr, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::window::ExitCondition;
use bevy_shbake::ShbakePlugin;

use crate::light::Light;

const SIZE: u32 = 64;
const DISTANCE: f64 = 4.0;
/// Half of the picture's width, at a distance of 1.
const HALF_VIEW: f64 = 0.3;

/// How long assets may take to load, and pipelines to compile.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Stage {
    pub app: App,
    folder: tempfile::TempDir,
    camera: Entity,
    picture: Handle<Image>,
}

fn relative_error(found: DVec3, expected: DVec3) -> f64 {
    assert!(found.is_finite());
    (found - expected).abs().max_element() / expected.max_element()
}

impl Stage {
    pub fn new(mode: AssetMode, files: &[(&str, Vec<u8>)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [file_path, processed_file_path] = ["assets", "processed"]
            .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
        std::fs::create_dir(&file_path).unwrap();
        for (name, bytes) in files {
            std::fs::write(folder.path().join("assets").join(name), bytes).unwrap();
        }
        let plugins = DefaultPlugins
            .set(AssetPlugin { mode, file_path, processed_file_path, ..default() })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, ShbakePlugin::default()))
            .insert_resource(GlobalAmbientLight::NONE);
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let mut picture = Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba32Float, None);
        picture.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let picture = world.add_asset(picture);
        // At this roughness Bevy's diffuse term for a sun is nearest to Lambert's.
        let white = StandardMaterial { reflectance: 0.0, perceptual_roughness: 0.67, ..default() };
        let (mesh, material) =
            (world.add_asset(Sphere::new(1.0).mesh().uv(64, 32)), world.add_asset(white));
        world.spawn((
            Mesh3d(mesh),
            MeshMaterial3d::<StandardMaterial>(material),
            bevy::light::NotShadowReceiver,
        ));
        let lens = PerspectiveProjection { fov: 2.0 * HALF_VIEW.atan() as f32, ..default() };
        let linear = (
            Hdr,
            Tonemapping::None,
            DebandDither::Disabled,
            Msaa::Off,
            Exposure { ev100: -1.2f32.log2() },
        );
        let target = RenderTarget::Image(picture.clone().into());
        let camera =
            world.spawn((Camera3d::default(), Projection::Perspective(lens), target, linear)).id();
        Self { app, folder, camera, picture }
    }

    pub fn camera(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.camera)
    }

    /// Waits until it is there.
    pub fn load<A: Asset>(&mut self, name: &'static str) -> Handle<A> {
        let (assets, started) =
            (self.app.world().resource::<AssetServer>().clone(), Instant::now());
        let handle = assets.load(name);
        while !assets.is_loaded_with_dependencies(&handle) {
            let state = assets.load_state(&handle);
            assert!(!state.is_failed() && started.elapsed() < PATIENCE, "{name}: {state:?}");
            self.app.update();
        }
        handle
    }

    pub fn write(&self, name: &str, bytes: Vec<u8>) {
        std::fs::write(self.folder.path().join("assets").join(name), bytes).unwrap();
    }

    pub fn processed(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.folder.path().join("processed").join(name)).unwrap()
    }

    /// For what takes frames to arrive.
    pub fn error_once_within(&mut self, tolerance: f64, error: impl Fn(&mut Self) -> f64) -> f64 {
        let started = Instant::now();
        loop {
            let error = error(self);
            if error <= tolerance || started.elapsed() > PATIENCE {
                return error;
            }
        }
    }

    /// Each pixel's colour and its ray, from a camera on this side of the sphere.
    fn look(&mut self, from: DVec3) -> Vec<(DVec3, DVec3)> {
        let up = if from.y.abs() > 0.9 { Vec3::Z } else { Vec3::Y };
        let pose =
            Transform::from_translation((from * DISTANCE).as_vec3()).looking_at(Vec3::ZERO, up);
        self.camera().insert(pose);
        self.app.update();
        let read = Arc::new(Mutex::new(Vec::new()));
        let filled = read.clone();
        let keep = move |done: On<ReadbackComplete>| filled.lock().unwrap().clone_from(&done.data);
        let readback = Readback::texture(self.picture.clone());
        let (reader, started) =
            (self.app.world_mut().spawn(readback).observe(keep).id(), Instant::now());
        while read.lock().unwrap().is_empty() {
            assert!(started.elapsed() < PATIENCE, "no picture came back");
            self.app.update();
        }
        self.app.world_mut().despawn(reader);
        let floats = Vec::from_iter(
            read.lock().unwrap().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)),
        );
        let pixel = |(index, rgba): (u32, &[f32])| {
            let [x, y] = [index % SIZE, index / SIZE]
                .map(|at| HALF_VIEW * (f64::from(2 * at + 1) / f64::from(SIZE) - 1.0));
            (
                Vec3::from_slice(rgba).as_dvec3(),
                pose.rotation.as_dquat() * DVec3::new(x, -y, -1.0).normalize(),
            )
        };
        (0..).zip(floats.chunks(4)).map(pixel).collect()
    }

    /// The largest of some pixels from twelve sides. They face the camera, as elsewhere Bevy's diffuse term for a
    /// sun is not Lambert's.
    pub fn sphere_error(&mut self, light: &Light) -> f64 {
        let corners = [[1.0, 1.6], [1.0, -1.6], [-1.0, 1.6], [-1.0, -1.6]];
        let sides = corners.map(|[a, b]| [[0.0, a, b], [a, b, 0.0], [b, 0.0, a]]).concat();
        let mut errors = Vec::new();
        for from in sides.into_iter().map(|side| DVec3::from(side).normalize()) {
            for (colour, ray) in self.look(from).into_iter().step_by(53) {
                let along = -DISTANCE * from.dot(ray);
                let facing = (1.0 - DISTANCE * DISTANCE + along * along).sqrt();
                if facing > 0.9 {
                    errors.push(relative_error(
                        colour,
                        light.diffuse(from * DISTANCE + ray * (along - facing)),
                    ));
                }
            }
        }
        assert!(errors.len() > 40);
        errors.into_iter().fold(0.0, f64::max)
    }

    /// A volume is exact only along the axes.
    pub fn axes_error(&mut self, light: &Light) -> f64 {
        let middle = (SIZE * SIZE + SIZE) as usize / 2;
        let normals = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        normals
            .map(|normal| relative_error(self.look(normal)[middle].0, light.diffuse(normal)))
            .fold(0.0, f64::max)
    }

    /// Of the pictures' first corners.
    pub fn background_error(&mut self, radiance: impl Fn(DVec3) -> DVec3) -> f64 {
        let corners = DVec3::AXES.map(|from| self.look(from)[0]);
        corners
            .into_iter()
            .map(|(colour, ray)| relative_error(colour, radiance(ray)))
            .fold(0.0, f64::max)
    }
}
