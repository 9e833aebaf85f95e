//! Several images as one: the faces of a cube, or the probes of an array.

use std::ops::Deref;

use rayon::prelude::*;

use super::{Band, SampleFormat, Sink, Texels};
use crate::{Error, Result};

/// At least one image, and all of one size and format, each below the one before.
pub(crate) struct Stack<List>(pub List);

impl<'a, List, Image> Texels for Stack<List>
where
    List: Deref<Target = [Image]> + Send + Sync,
    Image: Deref<Target = dyn Texels + 'a> + Sync,
{
    fn size(&self) -> (u32, u32) {
        let (width, height) = self.0[0].size();
        (width, height * self.0.len() as u32)
    }

    fn format(&self) -> SampleFormat {
        self.0[0].format()
    }

    fn stream(&self, sink: &Sink<'_>) -> Result<()> {
        let stream = |index: usize, texels: &dyn Texels| {
            let top = index as u32 * texels.size().1;
            texels.stream(&|band| sink(Band { first_row: top + band.first_row, ..band }))
        };
        for_each_of(&self.0, stream).map(drop)
    }
}

/// Works on images side by side. All are read before any asks to be read again, so that bad texels
/// in many cost no more passes than in one.
pub(crate) fn for_each_of<'a, Image: Deref<Target = dyn Texels + 'a> + Sync, T: Send>(
    images: &[Image],
    work: impl Fn(usize, &dyn Texels) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let outcomes: Vec<_> =
        images.par_iter().enumerate().map(|(index, image)| work(index, &**image)).collect();
    let failures = outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
    match failures.min_by_key(|&error| Error::asks_to_reread(error)) {
        Some(error) => Err(error.clone()),
        None => outcomes.into_iter().collect(),
    }
}
