//! What is done to the light.

use std::path::Path;

use shbake::sh::Window;
use shbake::{Adjusted, Adjustments, BakeOptions, Lighting};

use crate::cli::console::Console;
use crate::cli::failure::Outcome;

#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
pub struct LightFlags {
    /// Bands of spherical harmonics, 1 to 8 [default: 3, which is SH9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=8))]
    bands: Option<u8>,

    /// Brighten by this many stops
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true)]
    exposure: Option<f32>,

    /// Turn the light, in degrees about +Y, +X and +Z; a yaw of 90 moves +X to -Z
    #[arg(long, value_name = "YAW[,PITCH,ROLL]", allow_hyphen_values = true, value_parser = angles)]
    rotate: Option<[f32; 3]>,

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
        options
    }

    /// One of the given flags that works on texels, and so not on a stored file.
    pub fn needing_texels(&self) -> Option<&'static str> {
        None
    }

    pub fn adjustments(&self) -> Adjustments {
        let mut adjustments = Adjustments::default();
        adjustments.exposure = self.exposure.unwrap_or_default();
        adjustments.rotate = self.rotate.unwrap_or_default();
        adjustments.window = self.window;
        adjustments.dering = self.dering;
        adjustments
    }

    /// Applies the steps that follow a bake, and says what they did and what is left to do.
    pub fn adjust(&self, lighting: &mut Lighting, input: &Path, console: &Console) -> Outcome {
        let adjusted = self.adjustments().apply(lighting)?;
        let least = |figure: fn(&Adjusted) -> Option<f32>| {
            adjusted.iter().filter_map(figure).reduce(f32::min)
        };
        let at_most = if adjusted.len() > 1 { "as little as " } else { "" };
        match least(|probe| probe.dering_factor) {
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
        Ok(())
    }
}

pub fn angles(text: &str) -> Result<[f32; 3], String> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|part| part.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[yaw]) => Ok([yaw, 0.0, 0.0]),
        Ok(&[yaw, pitch, roll]) => Ok([yaw, pitch, roll]),
        _ => Err("give one angle or three, in degrees, such as 90 or 22.5,-10,0".to_owned()),
    }
}
