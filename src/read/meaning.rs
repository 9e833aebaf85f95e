//! Settles what a file's samples mean, from its encoding, its metadata and the user's options.

use glam::DVec3;

use super::ReadOptions;
use super::alpha::AlphaKind;
use super::color::{Colors, Stated};
use super::picture::{Layers, Picture};
use super::rows::{Encoding, Unpacker, Widened};
use crate::color::Curve;
use crate::color::primaries::REC709;
use crate::texels::SampleFormat;
use crate::{Result, Setting, Warning, WarningKind, message};

/// How a reader is to turn stored samples into light.
pub(crate) struct Meaning {
    colors: Colors,
    is_integer: bool,
    has_alpha: bool,
    keeps_alpha: bool,
    warnings: Vec<Warning>,
}

impl Meaning {
    pub fn of_floats(stated: &Stated, options: &ReadOptions) -> Result<Self> {
        let colors = Colors::choose(stated, options.color_space, false)?;
        let mut warnings = Vec::new();
        let states_a_curve = stated.curve.as_ref().is_some_and(|curve| *curve != Curve::Linear);
        if let Some(space) =
            options.color_space.filter(|_| colors.curve != Curve::Linear && !states_a_curve)
        {
            let message = message!(
                "float texels are nearly always linear, but ",
                Setting::ColorSpace,
                " {space} takes the sRGB curve off them; linear-rec709 and linear-p3 name the primaries alone"
            );
            warnings.push(Warning::new(WarningKind::IgnoredMetadata, message));
        }
        Ok(Self { colors, is_integer: false, has_alpha: false, keeps_alpha: false, warnings })
    }

    pub fn of(
        encoding: Encoding,
        alpha: AlphaKind,
        stated: &Stated,
        options: &ReadOptions,
    ) -> Result<Self> {
        if !encoding.is_integer() {
            return Self::of_floats(stated, options);
        }
        let has_alpha = encoding.alpha().is_some();
        let packed = options.decode.filter(|_| has_alpha || options.implies_alpha);
        let mut warnings = Vec::new();
        let colors = if let Some(curve) = packed.and_then(|decode| decode.curve()) {
            let stated =
                Stated { primaries: stated.primaries, ..Stated::new(Curve::Linear, REC709) };
            let colors = Colors::choose(&stated, options.color_space, true)?;
            if colors.curve != Curve::Linear {
                let message = message!(
                    "packed HDR has a curve of its own, so ",
                    Setting::ColorSpace,
                    " gives only the primaries"
                );
                warnings.push(Warning::new(WarningKind::UnusedOption, message));
            }
            Colors { curve, ..colors }
        } else {
            Colors::choose(stated, options.color_space, true)?
        };
        let keeps_alpha = has_alpha && alpha.matters(options.decode);
        Ok(Self { colors, is_integer: true, has_alpha, keeps_alpha, warnings })
    }

    /// For floats that stand for integers, whose alpha counts as theirs would.
    #[cfg(feature = "jpeg-xl")]
    pub fn with_alpha(self, alpha: AlphaKind, options: &ReadOptions) -> Self {
        Self { has_alpha: true, keeps_alpha: alpha.matters(options.decode), ..self }
    }

    pub fn unpacker(&self, encoding: Encoding, big_endian: bool) -> Unpacker {
        let curve = self.is_integer.then_some(&self.colors.curve);
        Unpacker::new(encoding, big_endian, curve, self.keeps_alpha)
    }

    /// The picture of images of one size, which [`Self::unpacker`] made or which are floats.
    pub fn picture<'a>(self, format: impl Into<String>, mut layers: Layers<'a>) -> Picture<'a> {
        let Self { colors, is_integer, has_alpha, keeps_alpha, warnings } = self;
        if !is_integer && colors.curve != Curve::Linear {
            let floats = if keeps_alpha { SampleFormat::FloatAlpha } else { SampleFormat::Float };
            let widened = |texels| Widened::new(texels, floats).off(&colors.curve);
            layers = layers.into_iter().map(|texels| Box::new(widened(texels)) as _).collect();
        }
        Picture {
            format: format.into(),
            layers,
            layout: None,
            photo_sphere: None,
            faces_are_upside_down: false,
            colors,
            packing: None,
            has_alpha,
            exposure: DVec3::ONE,
            warnings,
        }
    }
}
