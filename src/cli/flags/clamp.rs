//! A limit on luminance.

use std::path::Path;

use shbake::lights::{Clamp, Clamped};

use crate::cli::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
pub struct ClampFlags {
    /// Limit each texel's luminance, keeping its hue
    #[arg(long, value_name = "LUMINANCE", allow_hyphen_values = true, value_parser = checked(Clamp::Luminance))]
    clamp: Option<Clamp>,

    /// Limit it to what this percentage of the sphere does not exceed, such as 99.9
    #[arg(long, value_name = "P", allow_hyphen_values = true, conflicts_with = "clamp", value_parser = checked(Clamp::Percentile))]
    clamp_percentile: Option<Clamp>,
}

impl ClampFlags {
    pub fn clamp(&self) -> Option<Clamp> {
        self.clamp.or(self.clamp_percentile)
    }

    pub fn given(&self) -> Option<&'static str> {
        self.clamp.map(|_| "--clamp").or(self.clamp_percentile.map(|_| "--clamp-percentile"))
    }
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
