//! A sky that changes, as the main world sees it.

use std::sync::{Arc, Mutex};

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureViewDescriptor, TextureViewDimension,
};
use shbake::gpu::probes::PrefilterOptions;
use shbake::write::Engine;

use crate::sun::SunLights;
use crate::{BRIGHTNESS, SkySun};

/// Filters an image on Bevy's own device, frame after frame, into its entity's `EnvironmentMapLight`.
#[derive(Clone, Component, Debug)]
pub struct LiveSky {
    /// A cube of six layers as a `Skybox` takes it, or a panorama.
    pub image: Handle<Image>,
    /// The cd/m² that a texel of 1 stands for. By default 1000.
    pub brightness: f32,
    /// The size of the reflections' faces. By default 256.
    pub size: u32,
    /// How many frames share the work of one update. By default 1.
    pub frames: u32,
    /// Whether a sun becomes a `DirectionalLight`, as it does by default. That is read back, so it follows a
    /// few frames behind.
    pub extract_sun: bool,
}

impl LiveSky {
    /// With the defaults.
    pub fn new(image: Handle<Image>) -> Self {
        Self { image, brightness: BRIGHTNESS, size: 256, frames: 1, extract_sun: true }
    }
}

type SharedSun = Arc<Mutex<Option<SkySun>>>;

/// What the two worlds share of a live sky.
#[derive(Clone, Component)]
pub(crate) struct LiveTargets {
    pub options: PrefilterOptions,
    pub specular: Handle<Image>,
    pub diffuse: Handle<Image>,
    /// The last that was read back.
    pub sun: SharedSun,
}

impl LiveTargets {
    fn new(size: u32, sun: SharedSun, images: &mut Assets<Image>) -> shbake::Result<Self> {
        let mut options = PrefilterOptions::default();
        (options.size, options.convention) = (size, Engine::Bevy.into());
        let mips = options.roughnesses()?.len() as u32;
        let mut cube = |size, mips| {
            let extent = Extent3d { width: size, height: size, depth_or_array_layers: 6 };
            let usage = RenderAssetUsages::RENDER_WORLD;
            let mut image = Image::new_uninit(extent, TextureDimension::D2, options.format, usage);
            let dimension = Some(TextureViewDimension::Cube);
            image.texture_view_descriptor = Some(TextureViewDescriptor { dimension, ..default() });
            image.texture_descriptor.mip_level_count = mips;
            image.sampler = bevy::image::ImageSampler::linear();
            images.add(image)
        };
        let (specular, diffuse) = (cube(size, mips), cube(options.diffuse_size, 1));
        Ok(Self { options, specular, diffuse, sun })
    }
}

pub(crate) fn set_up(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    skies: Query<(Entity, &LiveSky, Option<&LiveTargets>), Changed<LiveSky>>,
) {
    for (entity, sky, known) in &skies {
        let sun = known.map(|targets| targets.sun.clone()).unwrap_or_default();
        let known = known.filter(|targets| targets.options.size == sky.size).cloned();
        match known.map_or_else(|| LiveTargets::new(sky.size, sun, &mut images), Ok) {
            Ok(targets) => {
                let (specular_map, diffuse_map) =
                    (targets.specular.clone(), targets.diffuse.clone());
                let light = EnvironmentMapLight {
                    specular_map,
                    diffuse_map,
                    intensity: sky.brightness,
                    ..default()
                };
                commands.entity(entity).insert((light, targets));
            }
            Err(error) => error!("the live sky of {entity}: {error}"),
        }
    }
}

pub(crate) fn move_suns(mut suns: SunLights, skies: Query<(Entity, &LiveSky, &LiveTargets)>) {
    let with_suns = skies.iter().filter(|(_, sky, _)| sky.extract_sun);
    let owners = suns.owners(with_suns.map(|(entity, sky, _)| (entity, sky.image.id().untyped())));
    for (entity, sky, targets) in &skies {
        let sun = targets.sun.lock().ok().and_then(|sun| *sun).filter(|_| owners.contains(&entity));
        suns.set(entity, sun.as_slice(), sky.brightness, Quat::IDENTITY);
    }
}
