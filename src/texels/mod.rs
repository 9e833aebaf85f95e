//! The stream between readers and kernels: bands of whole rows, in one of three planar formats.
//!
//! EXR and Radiance both store a row one channel after another, and so does a band, so their
//! texels are never interleaved or widened. Every other format fits one of the three exactly.

mod band;
mod clean;
mod kept;
mod parallel;

pub(crate) use band::{Band, SampleFormat, Samples};
pub(crate) use clean::{BadTexels, Clean};
pub(crate) use kept::Kept;
pub(crate) use parallel::in_parallel;

use crate::Result;

/// Takes bands from any thread, in any order. An error stops the stream.
pub(crate) type Sink<'a> = dyn Fn(Band<'_>) -> Result<()> + Sync + 'a;

/// An image that can be streamed, any number of times.
pub(crate) trait Texels: Send + Sync {
    /// Width and height.
    fn size(&self) -> (u32, u32);

    /// The format of every band.
    fn format(&self) -> SampleFormat;

    /// Decodes the image on the current rayon pool and gives `sink` each row exactly once.
    ///
    /// Where one band ends and the next begins depends on the image alone, never on the number of
    /// threads, so that sums can be repeated to the bit. Values are as stored, NaN included.
    fn stream(&self, sink: &Sink<'_>) -> Result<()>;
}
