//! What a file says of its colours, weighed against the user's word and the defaults.

use moxcms::{ColorProfile, ParametricCurve, ToneReprCurve, Xyzd};

use super::{Curve, primaries};
use crate::read::ReadOptions;
use crate::read::picture::{Chromaticities, Picture};
use crate::read::rows::Encoding;
use crate::{Warning, WarningKind};

#[derive(Default)]
pub(crate) struct Stated {
    pub curve: Option<Curve>,
    pub primaries: Option<Chromaticities>,
    /// A statement that cannot be followed: "the ICC profile".
    pub not_understood: Option<String>,
}

impl Stated {
    /// Reads a profile of primaries and one curve, which is what RGB working spaces have.
    pub fn from_icc(profile: &[u8]) -> Self {
        let read = || {
            let profile = ColorProfile::new_from_slice(profile).ok()?;
            if let Some(grey) = &profile.gray_trc {
                return Some(Self { curve: Some(icc_curve(grey)?), ..Self::default() });
            }
            let curve = icc_curve(profile.green_trc.as_ref()?)?;
            for other in [&profile.red_trc, &profile.blue_trc] {
                (icc_curve(other.as_ref()?)? == curve).then_some(())?;
            }
            // The colourants are adapted to the profile's white, which is their sum.
            let [r, g, b] = [profile.red_colorant, profile.green_colorant, profile.blue_colorant]
                .map(|Xyzd { x, y, z }| glam::DVec3::new(x, y, z));
            let xy = [r, g, b, r + g + b].map(|c| (c / c.element_sum()).truncate().to_array());
            let stated = primaries::from_xy(xy);
            primaries::to_rec709(stated).ok()?;
            Some(Self { curve: Some(curve), primaries: Some(stated), not_understood: None })
        };
        read().unwrap_or_else(|| Self::not_understood("the ICC profile"))
    }

    pub fn not_understood(what: impl Into<String>) -> Self {
        Self { not_understood: Some(what.into()), ..Self::default() }
    }

    /// The curve to take off samples of this encoding.
    pub fn curve_for(&self, encoding: Encoding, options: &ReadOptions) -> Option<Curve> {
        let asked = options.color_space.map(|space| space.curve());
        encoding.is_integer().then(|| asked.or_else(|| self.curve.clone()).unwrap_or(Curve::SRGB))
    }

    /// Notes the colours of a picture whose samples had this encoding.
    pub fn label<'a>(
        self,
        mut picture: Picture<'a>,
        encoding: Encoding,
        options: &ReadOptions,
    ) -> Picture<'a> {
        picture.curve = self.curve_for(encoding, options);
        picture.primaries = self.primaries;
        if let (Some(what), None) = (self.not_understood, options.color_space) {
            let message =
                format!("{what} is not applied; name the colour space with --color-space");
            picture.warnings.push(Warning::new(WarningKind::IgnoredMetadata, message));
        }
        picture
    }
}

fn icc_curve(curve: &ToneReprCurve) -> Option<Curve> {
    let curve = match curve {
        ToneReprCurve::Lut(values) => match values[..] {
            [] => Curve::Linear,
            [gamma] => Curve::gamma(f64::from(gamma) / 256.0),
            _ => Curve::Table(values.clone()),
        },
        ToneReprCurve::Parametric(parameters) => {
            let ParametricCurve { g, a, b, c, d, e, f } = ParametricCurve::new(parameters)?;
            Curve::Power([g, a, b, c, d, e, f].map(f64::from))
        }
    };
    Some(curve.simplified())
}
