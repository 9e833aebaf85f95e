//! The one place where bad texels are replaced, so that no kernel has to test for them.

use std::sync::Mutex;

use super::census::FloatBits;
use super::holes::HALF_LIMIT;
use super::{Band, Census, Holes, SampleFormat, Samples, Sink, Texels};
use crate::Result;
use crate::locks::{into_inner, lock};
use crate::sphere::Mapping;

/// Few enough rows that a band is still in the cache when a kernel reads it after the check.
const ROWS_AT_ONCE: u32 = 8;

/// Makes texels finite, and black outside a probe's disc. Negative values stay.
#[derive(Clone, Copy)]
pub(crate) struct Clean<'a> {
    pub stored: &'a dyn Texels,
    pub mapping: Mapping,
}

/// What to do to a map's texels, once all have been seen.
pub(crate) struct Repair {
    pub census: Census,
    /// Without these, NaN and −∞ count as 0, and +∞ as the largest half float.
    pub holes: Option<Holes>,
}

impl Repair {
    /// The texels are multiplied by 2 to this power, which the result has to undo. Sums of very large
    /// ones would otherwise overflow a float, and very small ones vanish beside a solid angle.
    pub fn stops(&self) -> i32 {
        match self.census.peak {
            0.0 => 0,
            ..1e-20 => 64,
            1e30.. => -32,
            _ => 0,
        }
    }
}

impl Clean<'_> {
    pub fn format(&self, repair: Option<&Repair>) -> SampleFormat {
        match repair.map(Repair::stops) {
            None | Some(0) => self.stored.format(),
            Some(_) => SampleFormat::Float,
        }
    }

    /// The first stream, which is as one without holes and with no stops.
    pub fn stream_and_count(&self, sink: &Sink<'_>) -> Result<Census> {
        let total = Mutex::new(Census::default());
        self.stream_within_disc(&|band| {
            let census = Census::of(&band);
            mend(band, &census, None, sink)?;
            lock(&total).add(census);
            Ok(())
        })?;
        Ok(into_inner(total))
    }

    pub fn stream(&self, repair: &Repair, sink: &Sink<'_>) -> Result<()> {
        let scaled = |band: Band<'_>| match repair.stops() {
            0 => sink(band),
            stops => {
                let floats = scale(&band, stops);
                sink(Band::packed(band.first_row, band.width, Samples::Float(&floats)))
            }
        };
        self.stream_within_disc(&|band| mend(band, &repair.census, repair.holes.as_ref(), &scaled))
    }

    fn stream_within_disc(&self, sink: &Sink<'_>) -> Result<()> {
        self.stored.stream(&|band| {
            band.split(ROWS_AT_ONCE).try_for_each(|band| {
                if !self.mapping.is_disc() {
                    return sink(band);
                }
                let copy = band.copy(|y| self.mapping.span(y));
                sink(copy.band())
            })
        })
    }
}

fn mend(band: Band<'_>, census: &Census, holes: Option<&Holes>, sink: &Sink<'_>) -> Result<()> {
    if !band.row_range().any(|y| census.has_bad_in_row(y)) {
        return sink(band);
    }
    let mut copy = band.copy(|_| 0..band.width);
    match band.format() {
        SampleFormat::Half => replace::<u16>(&band, holes, copy.samples_mut()),
        _ => replace::<u32>(&band, holes, copy.samples_mut()),
    }
    sink(copy.band())
}

/// `copy` holds the band's samples, packed.
fn replace<T: FloatBits>(band: &Band<'_>, holes: Option<&Holes>, copy: &mut [T]) {
    let width = band.width as usize;
    for (y, row) in band.row_range().zip(copy.chunks_exact_mut(3 * width)) {
        let Some(holes) = holes else {
            let brightest = T::narrow(HALF_LIMIT);
            for bits in row.iter_mut().filter(|bits| !bits.is_finite()) {
                *bits = if *bits == T::INFINITY { brightest } else { T::default() };
            }
            continue;
        };
        holes.fill_row(band, y, |x, rgb| {
            for (channel, value) in rgb.into_iter().enumerate() {
                row[channel * width + x as usize] = T::narrow(value);
            }
        });
    }
}

fn scale(band: &Band<'_>, stops: i32) -> Vec<f32> {
    let sample = |channel: usize, x: u32, y: u32| match band.samples {
        // The faintest of these are too small for a float until they are scaled.
        Samples::Rgbe(bytes) => match [channel, 3].map(|p| bytes[band.indices(p, y, x..x).start]) {
            [_, 0] => 0.0,
            [mantissa, exponent] => {
                libm::ldexpf(mantissa.into(), i32::from(exponent) - 136 + stops)
            }
        },
        _ => libm::ldexpf(band.sample(channel, x, y), stops),
    };
    let planes = band.row_range().flat_map(|y| (0..3).map(move |channel| (channel, y)));
    planes.flat_map(|(channel, y)| (0..band.width).map(move |x| sample(channel, x, y))).collect()
}
