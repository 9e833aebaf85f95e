//! Transfer curves, from a stored value to linear light.

use std::fmt;

// sRGB is a straight line up to the stored value of its knee, and then a shifted power.
const SRGB_SLOPE: f64 = 12.92;
const SRGB_KNEE: f64 = 0.04045;
const SRGB_GAMMA: f64 = 2.4;
const SRGB_GAIN: f64 = 1.055;
const SRGB_OFFSET: f64 = 0.055;

/// HDR reference white of BT.2408, in cd/m² and as HLG's scene light.
pub(crate) const WHITE_NITS: f64 = 203.0;
pub(crate) const WHITE_IN_HLG: f64 = 0.26496;

/// The inverse of [`Curve::SRGB`], in the precision of its argument.
macro_rules! to_srgb {
    ($name:ident, $float:ty) => {
        pub(crate) fn $name(linear: $float) -> $float {
            let [slope, knee, gamma, gain, offset] =
                [SRGB_SLOPE, SRGB_KNEE, SRGB_GAMMA, SRGB_GAIN, SRGB_OFFSET].map(|x| x as $float);
            if linear <= knee / slope {
                slope * linear
            } else {
                gain * libm::Libm::<$float>::pow(linear, 1.0 / gamma) - offset
            }
        }
    };
}
to_srgb!(to_srgb, f64);
to_srgb!(to_srgb_f32, f32);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Curve {
    Linear,
    /// ICC's general form: (a·x + b)^g + e from x = d on, and c·x + f below. In the order g a b c d e f.
    Power([f64; 7]),
    /// At least two evenly spaced values, with 65535 for 1.
    Table(Vec<u16>),
    /// SMPTE ST 2084, with HDR reference white (203 cd/m²) at 1.
    Pq,
    /// Hybrid log-gamma's scene light, with HDR reference white (a signal of 0.75) at 1.
    Hlg,
    /// Video's range: black at the first of these signals, and white at the second.
    Narrow([f64; 2], Box<Curve>),
    /// For red, green and blue, as a calibrated display's profile has them.
    Each(Box<[Curve; 3]>),
}

impl Curve {
    pub const SRGB: Self = Self::Power([
        SRGB_GAMMA,
        1.0 / SRGB_GAIN,
        SRGB_OFFSET / SRGB_GAIN,
        1.0 / SRGB_SLOPE,
        SRGB_KNEE,
        0.0,
        0.0,
    ]);
    pub const REC709: Self =
        Self::Power([1.0 / 0.45, 1.0 / 1.099, 0.099 / 1.099, 1.0 / 4.5, 0.081, 0.0, 0.0]);
    pub const ADOBE_RGB: Self = Self::Power([563.0 / 256.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);

    pub fn gamma(exponent: f64) -> Self {
        Self::Power([exponent, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]).simplified()
    }

    /// The sRGB or the linear curve in place of a profile's rounded copy of it.
    pub fn simplified(self) -> Self {
        let matches = |known: &Self| {
            let mut samples = (0..=32).map(|i| f64::from(i) / 32.0);
            samples.all(|x| (known.to_linear(x) - self.to_linear(x)).abs() < 2e-4)
        };
        [Self::SRGB, Self::Linear].into_iter().find(matches).unwrap_or(self)
    }

    /// Black is 16 and white 235, times 2^(bits − 8).
    pub fn narrow(self, bits: u32) -> Self {
        let signal = |code: u32| f64::from(code << (bits - 8)) / f64::from((1 << bits) - 1);
        Self::Narrow([16, 235].map(signal), self.into())
    }

    pub fn of_channel(&self, channel: usize) -> &Self {
        if let Self::Each(curves) = self { &curves[channel] } else { self }
    }

    /// Where channels differ, this is green's. NaN and infinity stay what they are.
    pub fn to_linear(&self, x: f64) -> f64 {
        match self {
            _ if !x.is_finite() => x,
            Self::Linear => x,
            // A pure power has no line below zero, where colours outside the gamut lie.
            Self::Power([_, _, _, 0.0, 0.0, _, _]) if x < 0.0 => -self.to_linear(-x),
            &Self::Power([g, a, b, c, d, e, f]) => {
                if x >= d {
                    libm::pow((a * x + b).max(0.0), g) + e
                } else {
                    c * x + f
                }
            }
            Self::Table(values) => {
                let position = x * (values.len() - 1) as f64;
                let below = (position as usize).min(values.len() - 2);
                let [low, high] = [below, below + 1].map(|i| f64::from(values[i]) / 65535.0);
                low + (high - low) * (position - below as f64)
            }
            Self::Pq => {
                let p = libm::pow(x.clamp(0.0, 1.0), 32.0 / 2523.0);
                let ratio = (p - 107.0 / 128.0).max(0.0) / ((2413.0 - 2392.0 * p) / 128.0);
                libm::pow(ratio, 8192.0 / 1305.0) * (10000.0 / WHITE_NITS)
            }
            Self::Hlg => {
                let scene = match x {
                    ..=0.5 => x * x.abs() / 3.0,
                    _ => (libm::exp((x - 0.559_910_73) / 0.178_832_77) + 0.284_668_92) / 12.0,
                };
                scene / WHITE_IN_HLG
            }
            Self::Narrow([black, white], curve) => {
                curve.to_linear(((x - black) / (white - black)).max(0.0))
            }
            Self::Each(curves) => curves[1].to_linear(x),
        }
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Linear => f.write_str("linear"),
            _ if *self == Self::SRGB => f.write_str("sRGB curve"),
            Self::Power([gamma, ..]) => write!(f, "gamma {gamma:.2}"),
            Self::Table(_) => f.write_str("tabulated curve"),
            Self::Pq => f.write_str("PQ curve"),
            Self::Hlg => f.write_str("HLG curve"),
            Self::Narrow(_, curve) => write!(f, "{curve} in narrow range"),
            Self::Each(_) => f.write_str("a curve for each channel"),
        }
    }
}
