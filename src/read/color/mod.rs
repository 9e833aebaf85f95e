//! What a picture's values mean. Curves come off texel by texel; primaries are converted once,
//! with a matrix on the result.

mod curve;
pub(super) mod primaries;
mod space;
mod stated;

use glam::DMat3;

pub(super) use curve::Curve;
pub use space::ColorSpace;
pub(super) use stated::Stated;

use super::ReadOptions;
use super::picture::Picture;
use super::rows::Widened;
use crate::texels::Texels;
use crate::{Result, Warning, WarningKind};

/// Takes a curve off float samples, if the user says that they have one.
pub(super) fn linearize<'a>(picture: &mut Picture<'a>, options: &ReadOptions) {
    let Some(space) = options.color_space else { return };
    if picture.curve.is_some() || space.curve() == Curve::Linear {
        return;
    }
    let widen = |texels| Box::new(Widened { texels, curve: space.curve() }) as Box<dyn Texels + 'a>;
    picture.layers = picture.layers.drain(..).map(widen).collect();
    picture.curve = Some(space.curve());
    picture.warnings.push(Warning::new(
        WarningKind::IgnoredMetadata,
        format!(
            "float texels are nearly always linear, but --color-space {space} takes the sRGB curve off them; linear-rec709 and linear-p3 name the primaries alone"
        ),
    ));
}

/// The matrix to Rec.709, and the colour space in words.
pub(super) fn interpret(picture: &Picture, options: &ReadOptions) -> Result<(DMat3, String)> {
    let stated = options.color_space.map(ColorSpace::primaries).or(picture.primaries);
    let stated = stated.unwrap_or(primaries::REC709);
    let matrix = primaries::to_rec709(stated)?;
    let curve = picture.curve.as_ref().unwrap_or(&Curve::Linear);
    let named = ColorSpace::ALL.iter().find(|space| {
        space.curve() == *curve
            && primaries::to_rec709(space.primaries()).is_ok_and(|m| primaries::alike(m, matrix))
    });
    let name = match named {
        Some(space) => space.to_string(),
        None => format!("{curve}, {}", primaries::describe(stated)),
    };
    Ok((matrix, name))
}
