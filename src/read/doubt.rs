//! Floats in a file that states a curve. Some editors mean the curve, and others mean linear light
//! whatever their profile says. Only values well above 1 tell the two apart.

use std::sync::atomic::{AtomicBool, Ordering};

use super::ColorSpace;
use super::color::Colors;
use crate::color::Curve;
use crate::texels::{Band, SampleFormat, Sink, Texels};
use crate::{Error, Result, Setting, message};

/// A filter's overshoot of an encoded white stays below this.
const ABOVE_WHITE: f32 = 1.25;

/// Passes the texels on as linear, and refuses them afterwards unless they have shown that they are.
pub(super) fn settle<'a>(texels: Box<dyn Texels + 'a>, colors: &Colors) -> Box<dyn Texels + 'a> {
    let Some(curve) = &colors.doubted else { return texels };
    let curved = colors.name_with(curve).unwrap_or(ColorSpace::AsStated);
    let linear = colors.name_with(&Curve::Linear).unwrap_or(ColorSpace::LinearAsStated);
    let refusal = Error::ambiguous(message!(
        "its floats are all about 0 to 1 and it states a curve ({curve}), which only some editors mean; pass ",
        Setting::ColorSpace.to([curved]),
        " if they are encoded, as RawTherapee's are, or ",
        Setting::ColorSpace.to([linear]),
        " if they are linear"
    ));
    Box::new(Doubted { texels, refusal, is_linear: AtomicBool::new(false) })
}

struct Doubted<'a> {
    texels: Box<dyn Texels + 'a>,
    refusal: Error,
    is_linear: AtomicBool,
}

impl Texels for Doubted<'_> {
    fn size(&self) -> (u32, u32) {
        self.texels.size()
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        // Black and white are the same under every curve.
        let has_greys = AtomicBool::new(false);
        self.texels.stream(&|band| {
            if !self.is_linear.load(Ordering::Relaxed) {
                let (above_white, grey) = look_at(&band);
                self.is_linear.fetch_or(above_white, Ordering::Relaxed);
                has_greys.fetch_or(grey, Ordering::Relaxed);
            }
            sink(band)
        })?;
        let is_in_doubt = has_greys.into_inner() && !self.is_linear.load(Ordering::Relaxed);
        if is_in_doubt { Err(self.refusal.clone()) } else { Ok(()) }
    }
}

/// Whether a band has a finite value above white, and one between black and white.
fn look_at(band: &Band<'_>) -> (bool, bool) {
    let (mut above_white, mut grey) = (false, false);
    let mut values = vec![0.0; band.width as usize];
    for (y, channel) in band.row_range().flat_map(|y| [(y, 0), (y, 1), (y, 2)]) {
        band.widen(channel, 0, y, &mut values);
        for &value in &values {
            above_white |= (value > ABOVE_WHITE) & value.is_finite();
            grey |= (value > 0.0) & (value < 0.995);
        }
    }
    (above_white, grey)
}
