//! What is done to the light.

use std::path::Path;

use shbake::sh::Window;
use shbake::{Adjusted, Adjustments, BakeOptions, Lighting, WarningKind};

use super::EditFlags;
use crate::cli::console::Console;
use crate::cli::failure::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
pub struct LightFlags {
    /// Bands of spherical harmonics, 1 to 8 [default: 3, which is SH9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    bands: Option<u8>,

    #[command(flatten)]
    edits: EditFlags,

    /// Scale the bands above 0 just enough that irradiance is never negative
    #[arg(long)]
    dering: bool,

    /// Apply a sinc⁴ window of this width, or of the width that cmgen would choose
    #[arg(long, value_name = "WIDTH|cmgen", conflicts_with = "dering")]
    window: Option<Window>,
}

impl LightFlags {
    /// `None` leaves a stored file's bands as they are.
    pub fn bands(&self) -> Option<usize> {
        self.bands.map(usize::from)
    }

    pub fn bake_options(&self) -> BakeOptions {
        let mut options = BakeOptions::default();
        options.bands = self.bands().unwrap_or(options.bands);
        options.edits = self.edits.edits();
        options
    }

    /// The steps that follow a bake with [`Self::bake_options`].
    pub fn adjustments(&self) -> Adjustments {
        let mut adjustments = Adjustments::default();
        (adjustments.window, adjustments.dering) = (self.window, self.dering);
        adjustments
    }

    /// Finds a wrong call before any map is opened.
    pub fn check(&self) -> Outcome {
        self.edits.edits().check()?;
        Ok(self.adjustments().check(self.bake_options().bands)?)
    }

    /// Says what the edits and the adjustments did, and what is left to do.
    pub fn note(
        &self,
        lighting: &Lighting,
        adjusted: &[Adjusted],
        input: &Path,
        console: &Console,
    ) {
        let found = lighting.probes.iter().map(|probe| probe.suns().count()).max();
        self.edits.note_missing_suns(found.unwrap_or_default(), input, console);
        let edits = self.edits.edits();
        for (is_set, flag, each, shared) in [
            (edits.normalize.is_some(), "--normalize", "a factor", "--exposure"),
            (edits.sun_azimuth.is_some(), "--sun-azimuth", "a turn", "--rotate"),
        ] {
            if is_set && lighting.probes.len() > 1 {
                let cause = format!("{flag} gives each probe {each} of its own");
                let message = format!(
                    "{}: {cause}, so they no longer fit together; for one that all share, use {shared}",
                    input.display()
                );
                console.warn(WarningKind::Inputs, message);
            }
        }
        let least = |figure: fn(&Adjusted) -> Option<f32>| {
            adjusted.iter().filter_map(figure).reduce(f32::min)
        };
        let at_most = if adjusted.len() > 1 { "as little as " } else { "" };
        let saturation = least(|probe| probe.saturation).filter(|&saturation| saturation < 1.0);
        if let Some(saturation) = saturation {
            let left = format!("{at_most}{:.0}% of their saturation", 100.0 * saturation);
            console.note(input, format!("colours lie outside Rec.709, so --dering left {left}"));
        }
        match least(|probe| probe.dering_factor) {
            Some(1.0) if saturation.is_some() => {}
            Some(1.0) => {
                console.note(input, "irradiance is nowhere negative, so --dering changed nothing")
            }
            Some(factor) => console
                .note(input, format!("--dering scaled the bands above 0 by {at_most}{factor:.4}")),
            None => {}
        }
        if let (Some(Window::Cmgen), Some(width)) = (self.window, least(|probe| probe.window_width))
        {
            console.note(input, format!("--window chose a width of {at_most}{width:.3}"));
        }
        if lighting.has_negative_irradiance() {
            let remedy =
                if lighting.sun_extracted { "--dering" } else { "--extract-sun or --dering" };
            console.note(input, format!("irradiance goes negative on some normals; try {remedy}"));
        }
    }
}
