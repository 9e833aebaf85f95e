//! A Python script for Blender.

use super::{ExportedLight, Scene, file_of, filled};
use crate::write::source::literals;

pub(super) fn script(Scene { manifest, suns, .. }: &Scene<'_>) -> String {
    let (sky, intensity) = (file_of(&manifest.skybox).unwrap_or_default(), manifest.intensity);
    let sun = |sun: &ExportedLight| {
        let [color, toward] = [sun.color, sun.direction].map(|it| literals(&it, ""));
        let (strength, angle) = (sun.intensity, 2.0 * sun.angular_radius_degrees.to_radians());
        format!("    Sun(({color}), {strength:?}, {angle:?}, ({toward})),\n")
    };
    let suns = String::from_iter(suns.iter().map(sun));
    let baked = format!("SKY = \"{sky}\"\nINTENSITY = {intensity:?}\nSUNS: list[Sun] = [\n{suns}]");
    filled(include_str!("../../../loaders/blender.py"), &baked)
}
