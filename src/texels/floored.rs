//! Negative samples that cannot be light, such as a tool's marker for "no data".

use super::census::FloatBits;
use super::{Census, SampleFormat, Sink, Texels};
use crate::Result;

/// Neither a filter's ringing nor a colour outside the gamut takes a channel farther below 0 than
/// this many times the map's brightest one.
const DEEPEST: f32 = 2.0;

/// Texels in which every sample below the floor has become −∞, to be mended like any other.
pub(crate) struct Floored<'a> {
    stored: &'a dyn Texels,
    pub floor: f32,
}

impl<'a> Floored<'a> {
    /// `None` where there are no such samples.
    pub fn new(stored: &'a dyn Texels, census: &Census) -> Option<Self> {
        let deepest = DEEPEST * census.peak;
        (census.depth > deepest).then_some(Self { stored, floor: 0.0 - deepest })
    }

    fn cut_off<T: FloatBits>(&self, samples: &mut [T]) {
        let sunken = samples.iter_mut().filter(|bits| bits.widen() < self.floor);
        sunken.for_each(|bits| *bits = T::narrow(f32::NEG_INFINITY));
    }
}

impl Texels for Floored<'_> {
    fn size(&self) -> (u32, u32) {
        self.stored.size()
    }

    fn format(&self) -> SampleFormat {
        self.stored.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        self.stored.stream(&|band| {
            let mut copy = band.copy(|_| 0..band.width);
            match band.format() {
                SampleFormat::Half => self.cut_off::<u16>(copy.samples_mut()),
                _ => self.cut_off::<u32>(copy.samples_mut()),
            }
            sink(copy.band())
        })
    }
}
