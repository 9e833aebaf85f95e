//! How bright the light is and which way it faces.

use shbake::Adjustments;

#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
pub struct PoseFlags {
    /// Brighten by this many stops
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true)]
    exposure: Option<f32>,

    /// Turn the light, in degrees about +Y, +X and +Z; a yaw of 90 moves +X to -Z
    #[arg(long, value_name = "YAW[,PITCH,ROLL]", allow_hyphen_values = true, value_parser = angles)]
    rotate: Option<[f32; 3]>,
}

impl PoseFlags {
    pub fn adjustments(&self) -> Adjustments {
        let mut adjustments = Adjustments::default();
        adjustments.exposure = self.exposure.unwrap_or_default();
        adjustments.rotate = self.rotate.unwrap_or_default();
        adjustments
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
