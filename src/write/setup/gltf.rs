//! A glTF asset with no meshes: the reflections as `EXT_lights_image_based`, and the suns as
//! `KHR_lights_punctual`.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::{ExportedLight, Scene, node_name};
use crate::write::json::{short, text};

pub(super) fn asset(Scene { manifest, rows, suns, .. }: &Scene<'_>) -> String {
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
    if !suns.is_empty() {
        let light = |sun: &ExportedLight| json!({"type": "directional", "color": short(sun.color), "intensity": short(sun.intensity)});
        let node = |(index, sun): (usize, &ExportedLight)| {
            // A light shines along its −Z.
            let rotation = Quat::from_rotation_arc(Vec3::Z, sun.direction.into()).normalize();
            let extensions = json!({"KHR_lights_punctual": {"light": index}});
            json!({"name": node_name(index), "rotation": short(rotation.to_array()), "extensions": extensions})
        };
        let lights = Value::from_iter(suns.iter().map(light));
        asset["extensions"]["KHR_lights_punctual"] = json!({"lights": lights});
        asset["nodes"] = suns.iter().enumerate().map(node).collect();
        asset["scenes"][0]["nodes"] = (0..suns.len()).collect();
    }
    let used = asset["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys());
    asset["extensionsUsed"] = used.cloned().collect();
    text(&asset)
}
