//! Lights a camera's view, or a light probe, from a baked sky.

use bevy::light::Skybox;
use bevy::prelude::*;

use crate::sun::SunLights;
use crate::{BRIGHTNESS, Sky};

/// Gives its entity an `EnvironmentMapLight`, a camera a `Skybox` too, and the scene a `DirectionalLight` for
/// each sun. They follow this component and the asset. Entities that share a sky share its suns.
#[derive(Clone, Component, Debug)]
pub struct SkyLight {
    /// The sky.
    pub sky: Handle<Sky>,
    /// The cd/m² that a texel of 1 stands for. By default 1000.
    pub brightness: f32,
    /// Turns the sky and its suns.
    pub rotation: Quat,
}

impl SkyLight {
    /// With the default brightness, and not turned.
    pub fn new(sky: Handle<Sky>) -> Self {
        Self { sky, brightness: BRIGHTNESS, rotation: Quat::IDENTITY }
    }
}

pub(crate) fn light_scenes(
    mut commands: Commands,
    mut suns: SunLights,
    mut events: MessageReader<AssetEvent<Sky>>,
    skies: Res<Assets<Sky>>,
    lights: Query<(Entity, Ref<SkyLight>, Has<Camera>)>,
) {
    let renewed = Vec::from_iter(events.read().filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    }));
    let owners =
        suns.owners(lights.iter().map(|(entity, light, _)| (entity, light.sky.id().untyped())));
    for (entity, light, is_camera) in &lights {
        let Some(sky) = skies.get(&light.sky) else { continue };
        let own = if owners.contains(&entity) { &sky.suns[..] } else { &[] };
        suns.set(entity, own, light.brightness, light.rotation);
        if !light.is_changed() && !renewed.contains(&light.sky.id()) {
            continue;
        }
        let (intensity, rotation) = (light.brightness * sky.intensity, light.rotation);
        let (specular_map, diffuse_map) = (sky.specular.clone(), sky.diffuse.clone());
        let skybox = Skybox { image: Some(sky.skybox.clone()), brightness: intensity, rotation };
        commands
            .entity(entity)
            .insert(EnvironmentMapLight {
                specular_map,
                diffuse_map,
                intensity,
                rotation,
                ..default()
            })
            .insert_if(skybox, || is_camera);
    }
}
