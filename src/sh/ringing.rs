//! Two cures for the negative light that a few bands make of a bright, small source.

use std::f64::consts::PI;
use std::str::FromStr;

use glam::Vec3;

use super::minimum::{minimum, sloan_bound};
use super::{Sh, basis};
use crate::color::{LUMINANCE, with_saturation};
use crate::{Error, Result};

/// The width of a sinc⁴ window, which multiplies band l by (sin x / x)⁴ with x = πl / width.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Window {
    /// A width in bands, above zero. Bands at and past it become zero.
    Width(f32),
    /// The width that Filament's cmgen chooses for irradiance. It takes at most 3 bands.
    Cmgen,
}

impl Window {
    pub(crate) fn check(self, bands: usize) -> Result<()> {
        match self {
            Self::Width(width) if !(width > 0.0 && width.is_finite()) => Err(Error::invalid(
                format!("a window's width is a number of bands above 0, not {width}"),
            )),
            Self::Cmgen if bands > 3 => Err(Error::invalid(format!(
                "cmgen chooses a window for at most 3 bands, not {bands}; give a width, or dering"
            ))),
            _ => Ok(()),
        }
    }
}

impl FromStr for Window {
    type Err = Error;

    /// Reads a width, or `cmgen`.
    fn from_str(text: &str) -> Result<Self> {
        if text == "cmgen" {
            return Ok(Self::Cmgen);
        }
        let window = text.parse().map(Self::Width).map_err(|_| {
            Error::invalid(format!("{text:?} is not a window; give a width in bands, or cmgen"))
        })?;
        window.check(1).map(|()| window)
    }
}

impl Sh {
    /// Scales the bands above 0 by the one factor that just makes irradiance non-negative in every
    /// channel, and returns it. Light that needs none is left untouched, and the factor is 1.
    ///
    /// Where a channel is negative because its colour lies outside Rec.709, the light is first made
    /// just as much greyer as that takes, at constant luminance.
    pub fn dering(&mut self) -> f32 {
        self.desaturate();
        let factor = self.dering_factor();
        *self = self.scaled_by_band(|band| if band == 0 { 1.0 } else { f64::from(factor) });
        factor
    }

    /// Whether deringing would change anything.
    pub(crate) fn rings(&self) -> bool {
        self.dering_factor() < 1.0
    }

    /// The first step of [`Self::dering`]. Returns the saturation that is left.
    ///
    /// Light that is nowhere negative is a sum of lone lights, so it never needs a smaller factor
    /// than one of those does. A channel that needs less is negative in the map itself, and scaling
    /// it to 0 would take the direction out of all the light.
    pub(crate) fn desaturate(&mut self) -> f32 {
        let own = self.dering_factor();
        if own == 1.0 {
            return 1.0;
        }
        let greyer = |saturation: f64| {
            let rows = self.to_f64().into_iter().map(|rgb| with_saturation(rgb, saturation));
            Self::from_f64(&Vec::from_iter(rows))
        };
        let lone = Self::directional_light(Vec3::Y, Vec3::ONE, self.bands());
        let lone = lone.map_or(1.0, |lone| lone.dering_factor());
        // A little less, for rounding. Luminance itself is negative only in a damaged map.
        let enough = 0.998 * lone.min(greyer(0.0).dering_factor());
        if own >= enough {
            return 1.0;
        }
        let (mut good, mut bad) = (0.0, 1.0);
        for _ in 0..16 {
            let middle = (good + bad) / 2.0;
            *(if greyer(middle).dering_factor() >= enough { &mut good } else { &mut bad }) = middle;
        }
        *self = greyer(good);
        good as f32
    }

    fn dering_factor(&self) -> f32 {
        // Keeps the minimum above zero after the coefficients are rounded to float32.
        const MARGIN: f64 = 1.0 - 2e-6;
        let has_light = LUMINANCE.dot(self.to_f64()[0]) > 0.0;
        let channel_factor = |channel| {
            let diffuse = self.diffuse(channel);
            let (mean, lowest) = (diffuse[0] * basis::polynomial_factors()[0], minimum(&diffuse));
            match lowest < 0.0 && has_light {
                true if mean > 0.0 => MARGIN * mean / (mean - lowest),
                true => 0.0,
                false => 1.0,
            }
        };
        (0..3).map(channel_factor).fold(1.0, f64::min) as f32
    }

    /// Applies a sinc⁴ window and returns its width. It softens any light, ringing or not.
    pub fn window(&mut self, window: Window) -> Result<f32> {
        window.check(self.bands())?;
        let width = match window {
            Window::Width(width) => f64::from(width),
            Window::Cmgen => self.cmgen_width(),
        };
        *self = self.scaled_by_band(|band| sinc4(band, width));
        Ok(width as f32)
    }

    /// cmgen bisects to a tenth of a band, channel by channel, each starting from the last one's result.
    fn cmgen_width(&self) -> f64 {
        let bands = self.bands() as f64;
        (0..3).fold(4.0 * bands + 1.0, |widest, channel| {
            let diffuse = self.diffuse(channel);
            let (mut good, mut bad) = (bands, widest);
            while good + 0.1 < bad {
                let width = (good + bad) / 2.0;
                let windowed = diffuse.iter().enumerate().map(|(i, c)| c * sinc4(i.isqrt(), width));
                if sloan_bound(&windowed.collect::<Vec<_>>()) < 0.0 {
                    bad = width;
                } else {
                    good = width;
                }
            }
            good
        })
    }
}

fn sinc4(band: usize, width: f64) -> f64 {
    let x = PI * band as f64 / width;
    match band {
        0 => 1.0,
        _ if band as f64 >= width => 0.0,
        _ => libm::pow(libm::sin(x) / x, 4.0),
    }
}
