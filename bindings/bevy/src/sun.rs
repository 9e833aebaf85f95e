//! The directional lights that stand for a sky's suns.

use bevy::asset::UntypedAssetId;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A light that was taken out of a sky.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct SkySun {
    /// Toward it, in Bevy's axes.
    pub direction: [f32; 3],
    /// On a surface that faces it, in the map's units.
    pub irradiance: [f32; 3],
}

impl From<shbake::Light> for SkySun {
    fn from(light: shbake::Light) -> Self {
        Self { direction: light.direction, irradiance: light.irradiance }
    }
}

/// On a `DirectionalLight` that a sky keeps up to date. It starts with shadows on, and those are yours to set.
#[derive(Component)]
#[relationship(relationship_target = Suns)]
pub struct SunOf(pub Entity);

/// A sky's lights. They go when it goes, but are no children, as they must not turn with a camera.
#[derive(Component)]
#[relationship_target(relationship = SunOf, linked_spawn)]
pub struct Suns(Vec<Entity>);

#[derive(SystemParam)]
pub(crate) struct SunLights<'w, 's> {
    commands: Commands<'w, 's>,
    of_skies: Query<'w, 's, &'static Suns>,
    lights: Query<'w, 's, (&'static mut DirectionalLight, &'static mut Transform), With<SunOf>>,
}

impl SunLights<'_, '_> {
    /// A sun lights the whole scene, so of the entities that share an asset, one alone has its suns. Takes each
    /// entity with its asset, and leaves the suns where they are if it can.
    pub fn owners(&self, users: impl Iterator<Item = (Entity, UntypedAssetId)>) -> EntityHashSet {
        let mut users = Vec::from_iter(users);
        users.sort_by_key(|&(entity, asset)| (asset, !self.of_skies.contains(entity), entity));
        users.dedup_by_key(|&mut (_, asset)| asset);
        users.into_iter().map(|(entity, _)| entity).collect()
    }

    pub fn set(&mut self, sky: Entity, suns: &[SkySun], brightness: f32, rotation: Quat) {
        let mut known = self.of_skies.get(sky).into_iter().flat_map(|suns| suns.iter());
        for sun in suns {
            let irradiance = Vec3::from(sun.irradiance).max(Vec3::ZERO);
            let peak = irradiance.max_element().max(f32::MIN_POSITIVE);
            let (color, illuminance) =
                (LinearRgba::from_vec3(irradiance / peak).into(), peak * brightness);
            // A light shines along its −Z.
            let toward = (rotation * Vec3::from(sun.direction)).normalize();
            let pose = Transform::from_rotation(Quat::from_rotation_arc(Vec3::Z, toward));
            match known.next().and_then(|entity| self.lights.get_mut(entity).ok()) {
                Some((mut light, mut transform)) => {
                    if (light.color, light.illuminance) != (color, illuminance) {
                        (light.color, light.illuminance) = (color, illuminance);
                    }
                    transform.set_if_neq(pose);
                }
                None => {
                    let light = DirectionalLight {
                        color,
                        illuminance,
                        shadow_maps_enabled: true,
                        ..default()
                    };
                    self.commands.spawn((light, pose, SunOf(sky)));
                }
            }
        }
        known.for_each(|spare| self.commands.entity(spare).despawn());
    }
}

/// When a component `C` goes, so do its suns and the rest that it has brought.
pub(crate) fn take_light_away<C: Component, Brought: Bundle>(
    removed: On<Remove<C>>,
    mut commands: Commands,
) {
    commands.entity(removed.entity).queue_silenced(|mut entity: EntityWorldMut<'_>| {
        entity.despawn_related::<Suns>().remove::<(EnvironmentMapLight, Brought)>();
    });
}
