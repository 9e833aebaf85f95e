//! Folds an unfolded cube into one column of six faces, in the arrangement whose seams meet.

use std::sync::{Arc, OnceLock};

use super::net::Net;
use super::seams::{Rims, Verdict};
use crate::read::rows::Turner;
use crate::texels::{Band, SampleFormat, Sink, Texels};
use crate::{Error, Result};

/// How a cube is unfolded, as far as that is known.
pub(crate) struct Arrangement {
    usual: Net,
    /// Empty until the first whole stream.
    verdict: OnceLock<Verdict>,
}

impl Arrangement {
    /// With `is_open`, the order and the turn of the faces were up to whoever made the image.
    pub(super) fn new(usual: Net, is_open: bool) -> Arc<Self> {
        let is_settled = !is_open || usual.face_size < Rims::SMALLEST_FACE;
        let verdict = if is_settled { Verdict::from(usual).into() } else { OnceLock::new() };
        Arc::new(Self { usual, verdict })
    }

    pub(super) fn net(&self) -> Net {
        self.verdict.get().map_or(self.usual, |verdict| verdict.net)
    }

    pub(in crate::read) fn verdict(&self) -> Option<&Verdict> {
        self.verdict.get()
    }
}

pub(super) struct Folded<'a> {
    pub texels: Box<dyn Texels + 'a>,
    pub arrangement: Arc<Arrangement>,
}

impl Folded<'_> {
    fn fold(&self, net: Net, rims: Option<&Rims>, sink: &Sink<'_>) -> Result<()> {
        let Net { face_size: size, cells, .. } = net;
        let turners = cells.iter().map(|cell| Turner::new(cell.2, (size, size), self.format()));
        let turners = turners.collect::<Result<Vec<_>>>()?;
        self.texels.stream(&|band| {
            rims.inspect(|rims| rims.record(&band));
            for (face, ((column, row, _), turner)) in cells.iter().zip(&turners).enumerate() {
                if let Some(part) = band.within((column * size, row * size), (size, size)) {
                    turner.take(part, &|band| sink(in_column(band, face)))?;
                }
            }
            Ok(())
        })?;
        let mut turners = turners.into_iter().enumerate();
        turners.try_for_each(|(face, turner)| turner.finish(&|band| sink(in_column(band, face))))
    }
}

impl Texels for Folded<'_> {
    fn size(&self) -> (u32, u32) {
        let size = self.arrangement.usual.face_size;
        (size, 6 * size)
    }

    fn format(&self) -> SampleFormat {
        self.texels.format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let Arrangement { usual, verdict } = &*self.arrangement;
        if let Some(verdict) = verdict.get() {
            return self.fold(verdict.net, None, sink);
        }
        let rims = Rims::new(*usual);
        self.fold(*usual, Some(&rims), sink)?;
        if verdict.get_or_init(|| rims.judge()).net == *usual {
            Ok(())
        } else {
            Err(Error::reread())
        }
    }
}

/// Renumbers a band of one face as a band of the column of six.
pub(super) fn in_column(band: Band<'_>, face: usize) -> Band<'_> {
    Band { first_row: face as u32 * band.width + band.first_row, ..band }
}
