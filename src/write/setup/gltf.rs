//! A glTF asset with no meshes: the reflections as `EXT_lights_image_based`, and the sun as
//! `KHR_lights_punctual`.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::Scene;
use crate::write::json::{short, text};

pub(super) fn asset(Scene { manifest, rows, sun, .. }: &Scene<'_>) -> String {
    let specular = manifest.specular.as_ref().expect("glTF has no other texture");
    let numbers = Vec::from_iter(0..specular.files.len());
    let light = json!({
        "intensity": manifest.intensity,
        "irradianceCoefficients": short(rows),
        "specularImageSize": specular.size,
        "specularImages": Vec::from_iter(numbers.chunks(6)),
    });
    let mut asset = json!({
        "asset": {"version": "2.0", "generator": "shbake"},
        "extensionsUsed": [],
        "extensions": {"EXT_lights_image_based": {"lights": [light]}},
        "scene": 0,
        "scenes": [{"extensions": {"EXT_lights_image_based": {"light": 0}}}],
        "images": Value::from_iter(specular.files.iter().map(|file| json!({"uri": file}))),
    });
    if let Some(sun) = sun {
        let light = json!({"type": "directional", "color": short(sun.color), "intensity": short(sun.intensity)});
        asset["extensions"]["KHR_lights_punctual"] = json!({"lights": [light]});
        // A light shines along its −Z.
        let rotation =
            short(Quat::from_rotation_arc(Vec3::Z, sun.direction.into()).normalize().to_array());
        let extensions = json!({"KHR_lights_punctual": {"light": 0}});
        asset["nodes"] = json!([{"name": "Sun", "rotation": rotation, "extensions": extensions}]);
        asset["scenes"][0]["nodes"] = json!([0]);
    }
    let used = asset["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys());
    asset["extensionsUsed"] = used.cloned().collect();
    text(&asset)
}
