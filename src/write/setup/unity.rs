//! A C# component for Unity, with an entry for the editor's menu.

use glam::Vec3;

use super::{Scene, class_name, file_of, filled};
use crate::color::within_gamut;
use crate::write::source::literals;

pub(super) fn script(Scene { name, manifest, rows, sun }: &Scene<'_>) -> String {
    let [specular, skybox] = [&manifest.specular, &manifest.skybox]
        .map(|texture| file_of(texture).map_or("null".into(), |file| format!("\"{file}\"")));
    let (irradiance, forward) =
        sun.map_or(([0.0; 3], [0.0, -1.0, 0.0]), |sun| (sun.irradiance, sun.forward));
    let irradiance = within_gamut(Vec3::from(irradiance).as_dvec3()).as_vec3().to_array();
    let [irradiance, forward] = [irradiance, forward].map(|vector| literals(&vector, "f"));
    let rows =
        String::from_iter(rows.iter().map(|row| format!("    {{ {} }},\n", literals(row, "f"))));
    let intensity = manifest.intensity as f32;
    let baked = format!(
        "const string SpecularFile = {specular};
const string SkyboxFile = {skybox};
const float Intensity = {intensity:?}f;
static readonly Vector3 SunIrradiance = new Vector3({irradiance});
static readonly Vector3 SunForward = new Vector3({forward});
static readonly float[,] Ambient =
{{
{rows}}};"
    );
    // Two folders of one name would otherwise break a project's build.
    let namespace = format!("Bake{:08x}", crc32fast::hash(&manifest.to_bytes()));
    let script = filled(include_str!("../../../loaders/Unity.cs"), &baked);
    script.replace("BakedFolder", &namespace).replace("BakedEnvironment", &class_name(name))
}
