//! A Python script for Blender.

use super::{Scene, file_of, filled};
use crate::write::source::literals;

pub(super) fn script(Scene { manifest, sun, .. }: &Scene<'_>) -> String {
    let (sky, intensity) = (file_of(&manifest.skybox).unwrap_or_default(), manifest.intensity);
    let (color, strength, radius, toward) = sun
        .map_or(([1.0; 3], 0.0, 0.0, [0.0, 0.0, 1.0]), |sun| {
            (sun.color, sun.intensity, sun.angular_radius_degrees, sun.direction)
        });
    let ([color, toward], angle) =
        ([color, toward].map(|it| literals(&it, "")), 2.0 * radius.to_radians());
    let baked = format!(
        "SKY = \"{sky}\"
INTENSITY = {intensity:?}
SUN_COLOR = ({color})
SUN_STRENGTH = {strength:?}
SUN_ANGLE = {angle:?}
TOWARD_SUN = ({toward})"
    );
    filled(include_str!("../../../loaders/blender.py"), &baked)
}
