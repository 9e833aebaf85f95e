//! Transfer curves, from a stored value to linear light.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Curve {
    Linear,
    /// ICC's general form: (a·x + b)^g + e from x = d on, and c·x + f below. In the order g a b c d e f.
    Power([f64; 7]),
    /// At least two evenly spaced values, with 65535 for 1.
    Table(Vec<u16>),
    /// SMPTE ST 2084, with HDR reference white (203 cd/m²) at 1.
    Pq,
}

impl Curve {
    pub const SRGB: Self =
        Self::Power([2.4, 1.0 / 1.055, 0.055 / 1.055, 1.0 / 12.92, 0.04045, 0.0, 0.0]);
    pub const REC709: Self =
        Self::Power([1.0 / 0.45, 1.0 / 1.099, 0.099 / 1.099, 1.0 / 4.5, 0.081, 0.0, 0.0]);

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

    pub fn to_linear(&self, x: f64) -> f64 {
        match self {
            Self::Linear => x,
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
                let p = libm::pow(x, 32.0 / 2523.0);
                let ratio = (p - 107.0 / 128.0).max(0.0) / ((2413.0 - 2392.0 * p) / 128.0);
                libm::pow(ratio, 8192.0 / 1305.0) * (10000.0 / 203.0)
            }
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
        }
    }
}
