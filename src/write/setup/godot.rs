//! A text scene for Godot 4, with a `WorldEnvironment` and the sun.

use glam::{Mat3, Quat, Vec3};

use super::{Scene, file_of, node_name};
use crate::write::source::literals;

pub(super) fn scene(Scene { manifest, suns, .. }: &Scene<'_>) -> String {
    let (file, intensity) = (file_of(&manifest.skybox).unwrap_or_default(), manifest.intensity);
    let material = match file.ends_with(".dds") {
        false => format!(
            r#"[ext_resource type="Texture2D" path="{file}" id="sky"]

[sub_resource type="PanoramaSkyMaterial" id="material"]
panorama = ExtResource("sky")
energy_multiplier = {intensity:?}"#
        ),
        true => format!(
            r#"[ext_resource type="Cubemap" path="{file}" id="sky"]

[sub_resource type="Shader" id="shader"]
code = "shader_type sky;

uniform samplerCube cube : filter_linear;

void sky() {{
	COLOR = texture(cube, EYEDIR).rgb * {intensity:?};
}}
"

[sub_resource type="ShaderMaterial" id="material"]
shader = SubResource("shader")
shader_parameter/cube = ExtResource("sky")"#
        ),
    };
    let suns = suns.iter().enumerate().map(|(index, sun)| {
        // A light shines along its −Z, and the file has a basis by rows.
        let turn = Mat3::from_quat(Quat::from_rotation_arc(Vec3::Z, sun.direction.into()));
        let (basis, color) =
            (literals(&turn.transpose().to_cols_array(), ""), literals(&sun.color, ""));
        let (name, energy, width) =
            (node_name(index), sun.intensity, 2.0 * sun.angular_radius_degrees);
        format!(
            r#"
[node name="{name}" type="DirectionalLight3D" parent="."]
transform = Transform3D({basis}, 0, 0, 0)
light_color = Color({color}, 1)
light_energy = {energy:?}
light_angular_distance = {width:?}
shadow_enabled = true
"#
        )
    });
    // The sky's process mode 1 is `QUALITY`. The real-time filter is 11% off in its ambient light.
    format!(
        r#"[gd_scene format=3]

{material}

[sub_resource type="Sky" id="sky"]
sky_material = SubResource("material")
process_mode = 1

[sub_resource type="Environment" id="environment"]
background_mode = 2
sky = SubResource("sky")

[node name="Environment" type="Node3D"]

[node name="Sky" type="WorldEnvironment" parent="."]
environment = SubResource("environment")
{}"#,
        String::from_iter(suns)
    )
}
