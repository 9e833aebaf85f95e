//! What a file says of its colours, in each of the ways that files have.

use moxcms::{ColorProfile, ParametricCurve, ToneReprCurve, Xyzd};

use crate::color::Curve;
use crate::color::primaries::{self, Chromaticities};

#[derive(Clone, Default)]
pub(crate) struct Stated {
    pub curve: Option<Curve>,
    pub primaries: Option<Chromaticities>,
    /// Editors leave a profile's curve on linear floats. A statement made for floats is meant.
    pub holds_for_floats: bool,
    /// A statement that cannot be followed: "the ICC profile".
    pub not_understood: Option<String>,
}

impl Stated {
    pub fn new(curve: Curve, primaries: Chromaticities) -> Self {
        Self { curve: Some(curve), primaries: Some(primaries), ..Self::default() }
    }

    pub fn not_understood(what: impl Into<String>) -> Self {
        Self { not_understood: Some(what.into()), ..Self::default() }
    }

    /// Reads a profile of primaries and curves, which is what RGB working spaces have.
    pub fn from_icc(profile: &[u8]) -> Self {
        let read = || {
            let profile = ColorProfile::new_from_slice(profile).ok()?;
            // HDR profiles give their real meaning as video's codes, and curves only to fall back on.
            if let Some(codes) = profile.cicp {
                let coded = Self::from_cicp(
                    codes.color_primaries as u8,
                    codes.transfer_characteristics as u8,
                );
                if matches!(coded.curve, Some(Curve::Pq | Curve::Hlg)) {
                    return Some(coded);
                }
            }
            if let Some(grey) = &profile.gray_trc {
                return Some(Self { curve: Some(icc_curve(grey)?), ..Self::default() });
            }
            let curves = [&profile.red_trc, &profile.green_trc, &profile.blue_trc];
            let curve = match curves.map(|curve| icc_curve(curve.as_ref()?)) {
                [Some(r), Some(g), Some(b)] if r == g && g == b => g,
                [r, g, b] => Curve::Each([r?, g?, b?].into()),
            };
            // The colourants are adapted to the profile's white, which is their sum.
            let [r, g, b] = [profile.red_colorant, profile.green_colorant, profile.blue_colorant]
                .map(|Xyzd { x, y, z }| glam::DVec3::new(x, y, z));
            let xy = [r, g, b, r + g + b].map(|c| (c / c.element_sum()).truncate().to_array());
            let stated = primaries::stated(xy);
            primaries::to_rec709(stated).ok().map(|_| Self::new(curve, stated))
        };
        read().unwrap_or_else(|| Self::not_understood("the ICC profile"))
    }

    /// From the code points of ITU-T H.273, in which 2 states nothing.
    pub fn from_cicp(gamut: u8, transfer: u8) -> Self {
        let primaries = match gamut {
            1 | 2 => primaries::REC709,
            5 => primaries::BT601_625,
            6 | 7 => primaries::BT601_525,
            9 => primaries::REC2020,
            10 => primaries::XYZ,
            11 => primaries::DCI_P3,
            12 => primaries::P3,
            _ => return Self::not_understood(format!("the gamut with the cICP code {gamut}")),
        };
        let curve = match transfer {
            1 | 6 | 14 | 15 => Curve::REC709,
            4 => Curve::gamma(2.2),
            5 => Curve::gamma(2.8),
            8 => Curve::Linear,
            2 | 13 => Curve::SRGB,
            16 => Curve::Pq,
            18 => Curve::Hlg,
            _ => return Self::not_understood(format!("the curve with the cICP code {transfer}")),
        };
        Self::new(curve, primaries)
    }

    /// From one of the Color Interop Forum's names, such as `srgb_p3d65_scene`, if it is known.
    pub fn from_interop_id(id: &str) -> Option<Self> {
        let name = id.rsplit(':').next()?.to_lowercase();
        let name = match name.trim_end_matches("_scene").trim_end_matches("_display") {
            "acescg" => "lin_ap1",
            "aces2065-1" => "lin_ap0",
            "lin_srgb" => "lin_rec709",
            name => name,
        };
        let (curve, gamut) = name.split_once('_')?;
        let primaries = match gamut {
            "rec709" => primaries::REC709,
            "ap0" => primaries::AP0,
            "ap1" => primaries::AP1,
            "rec2020" => primaries::REC2020,
            "p3d65" => primaries::P3,
            "adobergb" => primaries::ADOBE_RGB,
            "ciexyzd65" | "xyzd65" => primaries::XYZ,
            _ => return None,
        };
        let curve = match (curve, gamut) {
            ("lin", _) => Curve::Linear,
            ("srgb" | "srgbe", _) => Curve::SRGB,
            ("g22", "adobergb") => Curve::ADOBE_RGB,
            ("g18", _) => Curve::gamma(1.8),
            ("g22", _) => Curve::gamma(2.2),
            ("g24", _) => Curve::gamma(2.4),
            ("g26", "p3d65") => Curve::gamma(2.6),
            ("pq", _) => Curve::Pq,
            ("hlg", _) => Curve::Hlg,
            // The gamut is known, so the rest is a curve that no `chromaticities` make up for.
            _ => return Some(Self::not_understood(format!("the colour space {id:?}"))),
        };
        Some(Self { holds_for_floats: true, ..Self::new(curve, primaries) })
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
