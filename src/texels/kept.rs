//! Texels that are decoded once and then replayed, for jobs of several passes.

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::{OwnedBand, SampleFormat, Sink, Texels};
use crate::locks::{into_inner, lock};
use crate::memory::room_for;
use crate::{Result, Setting};

pub(crate) struct Kept<T> {
    pub source: T,
    /// `None` where nothing is to be kept.
    bands: Option<OnceLock<Vec<OwnedBand>>>,
}

impl<T: Texels> Kept<T> {
    /// A map of over `budget` bytes is decoded again for each pass, as is one that there is no memory for.
    /// RGBE is never kept, as decoding it again is faster than filling new memory.
    pub fn new(source: T, budget: u64) -> Self {
        let ((width, height), format) = (source.size(), source.format());
        let bytes = u64::from(width) * u64::from(height) * 3 * format.sample_bytes() as u64;
        let keep = format != SampleFormat::Rgbe
            && bytes <= budget
            && room_for(bytes as usize, Setting::Size).is_ok();
        Self { source, bands: keep.then(OnceLock::new) }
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
            return bands.par_iter().try_for_each(|copied| sink(copied.band()));
        }
        let bands = Mutex::new(Vec::new());
        self.source.stream(&|band| {
            let copied = band.copy(|_| 0..band.width);
            lock(&bands).push(copied);
            sink(band)
        })?;
        kept.get_or_init(|| into_inner(bands));
        Ok(())
    }
}
