//! Texels that are decoded once and then replayed, for jobs of several passes.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::{Band, SampleFormat, Samples, Sink, Texels};
use crate::Result;

/// An 8k panorama of floats fits. A larger map is decoded again for each pass.
const BUDGET: u64 = 400 << 20;

pub(crate) struct Kept<T> {
    pub source: T,
    /// `None` where nothing is to be kept.
    bands: Option<OnceLock<Vec<Copied>>>,
}

struct Copied {
    first_row: u32,
    samples: Owned,
}

enum Owned {
    Half(Vec<u16>),
    Float(Vec<f32>),
}

impl<T: Texels> Kept<T> {
    /// RGBE is never kept, as decoding it again is faster than filling new memory.
    pub fn new(source: T, wanted: bool) -> Self {
        let ((width, height), format) = (source.size(), source.format());
        let bytes = u64::from(width) * u64::from(height) * 3 * format.sample_bytes() as u64;
        let keep = wanted && format != SampleFormat::Rgbe && bytes <= BUDGET;
        Self { source, bands: keep.then(OnceLock::new) }
    }
}

impl Copied {
    fn of(band: &Band<'_>) -> Option<Self> {
        fn packed<T: Copy>(band: &Band<'_>, samples: &[T]) -> Vec<T> {
            let planes = band.row_range().flat_map(|y| (0..3).map(move |plane| (plane, y)));
            let planes = planes.map(|(plane, y)| &samples[band.indices(plane, y, 0..band.width)]);
            planes.collect::<Vec<_>>().concat()
        }
        let samples = match band.samples {
            Samples::Rgbe(_) => return None,
            Samples::Half(samples) => Owned::Half(packed(band, samples)),
            Samples::Float(samples) => Owned::Float(packed(band, samples)),
        };
        Some(Self { first_row: band.first_row, samples })
    }

    fn band(&self, width: u32) -> Band<'_> {
        let samples = match &self.samples {
            Owned::Half(samples) => Samples::Half(samples),
            Owned::Float(samples) => Samples::Float(samples),
        };
        Band::packed(self.first_row, width, samples)
    }
}

impl<T: Texels> Texels for Kept<T> {
    fn size(&self) -> (u32, u32) {
        self.source.size()
    }

    fn format(&self) -> SampleFormat {
        self.source.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Some(kept) = &self.bands else { return self.source.stream(sink) };
        if let Some(bands) = kept.get() {
            return bands.par_iter().try_for_each(|copied| sink(copied.band(self.size().0)));
        }
        let bands = Mutex::new(Vec::new());
        self.source.stream(&|band| {
            let copied = Copied::of(&band);
            bands.lock().unwrap_or_else(PoisonError::into_inner).extend(copied);
            sink(band)
        })?;
        kept.get_or_init(|| bands.into_inner().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }
}
