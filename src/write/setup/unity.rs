//! A C# component for Unity, with an entry for the editor's menu.

use glam::Vec3;

use super::{ExportedLight, Scene, class_name, file_of, filled};
use crate::color::within_gamut;
use crate::write::source::literals;

pub(super) fn script(Scene { name, manifest, rows, suns }: &Scene<'_>) -> String {
    let [specular, skybox] = [&manifest.specular, &manifest.skybox]
        .map(|texture| file_of(texture).map_or("null".into(), |file| format!("\"{file}\"")));
    let vectors = |of: fn(&ExportedLight) -> [f32; 3]| {
        let vector = |sun| format!("new Vector3({})", literals(&of(sun), "f"));
        Vec::from_iter(suns.iter().map(vector)).join(", ")
    };
    let irradiances =
        vectors(|sun| within_gamut(Vec3::from(sun.irradiance).as_dvec3()).as_vec3().to_array());
    let forwards = vectors(|sun| sun.forward);
    let rows =
        String::from_iter(rows.iter().map(|row| format!("    {{ {} }},\n", literals(row, "f"))));
    let intensity = manifest.intensity as f32;
    let baked = format!(
        "const string SpecularFile = {specular};
const string SkyboxFile = {skybox};
const float Intensity = {intensity:?}f;
static readonly Vector3[] SunIrradiances = {{ {irradiances} }};
static readonly Vector3[] SunForwards = {{ {forwards} }};
static readonly float[,] Ambient =
{{
{rows}}};"
    );
    // Two folders of one name would otherwise break a project's build.
    let namespace = format!("Bake{:08x}", crc32fast::hash(&manifest.to_bytes()));
    let script = filled(include_str!("../../../loaders/Unity.cs"), &baked);
    script.replace("BakedFolder", &namespace).replace("BakedEnvironment", &class_name(name))
}
