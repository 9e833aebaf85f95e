//! The edits of a map's light, which every command takes.

use std::path::Path;

use shbake::lights::{Clamp, Clamped};
use shbake::write::{Convention, ExportedLight};
use shbake::{Edits, Layout, Light};

use crate::cli::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
pub struct EditFlags {
    /// Take the sun out of the light, and give it as a directional light
    #[arg(long)]
    extract_sun: bool,

    /// Limit each texel's luminance, keeping its hue
    #[arg(long, value_name = "LUMINANCE", allow_hyphen_values = true, value_parser = checked(Clamp::Luminance))]
    clamp: Option<Clamp>,

    /// Limit it to what this percentage of the sphere does not exceed, such as 99.9
    #[arg(long, value_name = "P", allow_hyphen_values = true, conflicts_with = "clamp", value_parser = checked(Clamp::Percentile))]
    clamp_percentile: Option<Clamp>,

    /// Brighten by this many stops
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true)]
    exposure: Option<f32>,

    /// Turn the light, in degrees about +Y, +X and +Z; a yaw of 90 moves +X to -Z
    #[arg(long, value_name = "YAW[,PITCH,ROLL]", allow_hyphen_values = true, value_parser = angles)]
    rotate: Option<[f32; 3]>,
}

impl EditFlags {
    pub fn edits(&self) -> Edits {
        let mut edits = Edits::default();
        edits.extract_sun = self.extract_sun;
        edits.clamp = self.clamp.or(self.clamp_percentile);
        edits.rotate = self.rotate.unwrap_or_default();
        edits.exposure = self.exposure.unwrap_or_default();
        edits
    }

    /// One of the given flags that works on texels, and so not on a stored file.
    pub fn needing_texels(&self) -> Option<&'static str> {
        let clamp =
            self.clamp.map(|_| "--clamp").or(self.clamp_percentile.map(|_| "--clamp-percentile"));
        clamp.or(self.extract_sun.then_some("--extract-sun"))
    }

    pub fn note_missing_sun(&self, found: bool, input: &Path, console: &Console) {
        if self.extract_sun && !found {
            console.note(input, "no sun was found, so --extract-sun changed nothing");
        }
    }
}

/// For a command whose output has no place for the sun that it took out.
pub fn note_sun(
    sun: Option<Light>,
    (convention, source): (Convention, Layout),
    input: &Path,
    console: &Console,
) {
    let Some(sun) = sun.map(|sun| convention.light(&sun, source)) else { return };
    let ExportedLight { direction, irradiance, color, intensity, .. } = sun;
    let (axes, radius) = (convention.axes(source), sun.angular_radius_degrees);
    let mut note = format!(
        "the sun that was taken out is toward {direction:?} in the axes {axes}, with an irradiance of {irradiance:?} and a radius of {radius}°"
    );
    if let Some(engine) = convention.engine() {
        note += &format!(
            "; give a directional light in {engine} the colour {color:?} and the intensity {intensity}"
        );
    }
    console.note(input, note);
}

/// Says how much light a clamp removed: for an array, from the probe that lost the most.
pub fn note_clamp(clamped: &[Clamped], input: &Path, console: &Console) {
    let Some(most) = clamped.iter().max_by(|a, b| a.removed_share.total_cmp(&b.removed_share))
    else {
        return;
    };
    let up_to = if clamped.len() > 1 { "up to " } else { "" };
    let (limit, percent) = (most.luminance, 100.0 * most.removed_share);
    console.note(
        input,
        format!("clamping luminance at {limit} removed {up_to}{percent:.2}% of the light"),
    );
}

fn checked(make: fn(f32) -> Clamp) -> impl Fn(&str) -> Result<Clamp, String> + Clone {
    move |text| {
        let clamp = make(text.parse().map_err(|_| "give a number, with a point for decimals")?);
        clamp.check().map(|()| clamp).map_err(|error| error.to_string())
    }
}

fn angles(text: &str) -> Result<[f32; 3], String> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[yaw]) => Ok([yaw, 0.0, 0.0]),
        Ok(&[yaw, pitch, roll]) => Ok([yaw, pitch, roll]),
        _ => Err("give one angle or three, in degrees, such as 90 or 22.5,-10,0".to_owned()),
    }
}
