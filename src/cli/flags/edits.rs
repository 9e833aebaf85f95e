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

    /// Take out up to this many compact lights, 1 to 16, the strongest first
    #[arg(long, value_name = "N")]
    suns: Option<u32>,

    /// Take out the sun that is within 15° of here in the stored map; with --sun-azimuth, only choose it
    #[arg(long, value_name = "AZIMUTH,ELEVATION", allow_hyphen_values = true, value_parser = place)]
    sun_near: Option<[f32; 2]>,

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

    /// Turn the map about +Y until its sun is at this yaw from +X
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    sun_azimuth: Option<f32>,

    /// Multiply the linear channels
    #[arg(long, value_name = "R,G,B", allow_hyphen_values = true, value_parser = factors)]
    tint: Option<[f32; 3]>,

    /// Replace all below the horizon with a floor of this albedo, one number or R,G,B, lit by the sky and the sun
    #[arg(long, value_name = "ALBEDO", allow_hyphen_values = true, value_parser = albedo)]
    ground: Option<[f32; 3]>,

    /// Scale the light until a floor gets this irradiance, sun included; 3.1416 shows a white one as 1
    #[arg(long, value_name = "E", allow_hyphen_values = true)]
    normalize: Option<f32>,
}

impl EditFlags {
    pub fn edits(&self) -> Edits {
        let mut edits = Edits::default();
        edits.extract_sun = self.extract_sun;
        (edits.suns, edits.sun_near, edits.sun_azimuth) =
            (self.suns, self.sun_near, self.sun_azimuth);
        (edits.tint, edits.ground, edits.normalize) = (self.tint, self.ground, self.normalize);
        edits.clamp = self.clamp.or(self.clamp_percentile);
        edits.rotate = self.rotate.unwrap_or_default();
        edits.exposure = self.exposure.unwrap_or_default();
        edits
    }

    pub fn note_missing_suns(&self, found: usize, input: &Path, console: &Console) {
        match self.suns {
            Some(asked) if found < asked as usize => console.note(
                input,
                format!("{found} of the {asked} lights that --suns allows were found"),
            ),
            None if self.extract_sun && found == 0 => {
                console.note(input, "no sun was found, so --extract-sun changed nothing")
            }
            _ => {}
        }
    }
}

/// For a command whose output has no place for the suns that it took out.
pub fn note_suns(suns: &[Light], frame: (Convention, Layout), input: &Path, console: &Console) {
    for (number, sun) in (1..).zip(suns) {
        let name = if suns.len() > 1 { format!("sun {number}") } else { "the sun".into() };
        console.note(input, describe(&name, sun, frame));
    }
}

fn describe(name: &str, sun: &Light, (convention, source): (Convention, Layout)) -> String {
    let sun = convention.light(sun, source);
    let (azimuth, elevation) = (sun.azimuth_degrees, sun.elevation_degrees);
    let ExportedLight { direction, irradiance, color, intensity, .. } = sun;
    let (axes, radius) = (convention.axes(source), sun.angular_radius_degrees);
    let mut note = format!(
        "{name} that was taken out is at azimuth {azimuth:.1}° and elevation {elevation:.1}°, toward {direction:?} in the axes {axes}, with an irradiance of {irradiance:?} and a radius of {radius}°"
    );
    if let Some(engine) = convention.engine() {
        note += &format!(
            "; give a directional light in {engine} the colour {color:?} and the intensity {intensity}"
        );
    }
    note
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

fn numbers(text: &str) -> Vec<f32> {
    let numbers: Option<_> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    numbers.unwrap_or_default()
}

fn angles(text: &str) -> Result<[f32; 3], &'static str> {
    match numbers(text)[..] {
        [yaw] => Ok([yaw, 0.0, 0.0]),
        [yaw, pitch, roll] => Ok([yaw, pitch, roll]),
        _ => Err("give one angle or three, in degrees, such as 90 or 22.5,-10,0"),
    }
}

fn place(text: &str) -> Result<[f32; 2], &'static str> {
    numbers(text).try_into().map_err(|_| "give two angles in degrees, such as 120,35.5")
}

fn factors(text: &str) -> Result<[f32; 3], &'static str> {
    numbers(text).try_into().map_err(|_| "give three factors, such as 1,0.9,0.8")
}

fn albedo(text: &str) -> Result<[f32; 3], &'static str> {
    match numbers(text)[..] {
        [grey] => Ok([grey; 3]),
        [r, g, b] => Ok([r, g, b]),
        _ => Err("give one number or three, such as 0.2 or 0.3,0.25,0.15"),
    }
}
