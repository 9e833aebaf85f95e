//! The stream between readers and kernels: bands of whole rows, in one of three planar formats.
//!
//! EXR and Radiance both store a row one channel after another, and so does a band, so their
//! texels are never interleaved or widened. Every other format fits one of the three exactly.

mod band;
mod census;
mod clean;
mod cone;
mod edited;
mod float_run;
mod floats;
mod floored;
mod holes;
mod kept;
mod meter;
mod owned;
mod paint;
mod parallel;
mod stack;
mod tapped;

pub(crate) use band::{Band, SampleFormat, Samples};
pub(crate) use census::Census;
pub(crate) use clean::{Clean, Repair};
pub(crate) use cone::{Cone, ConeSums, RingedCone, cone_sums};
pub(crate) use edited::Edited;
pub(crate) use float_run::{FloatRun, runs};
pub(crate) use floats::{FloatTexels, to_floats};
pub(crate) use floored::Floored;
pub(crate) use holes::Holes;
pub(crate) use kept::Kept;
pub(crate) use meter::Meter;
pub(crate) use owned::OwnedBand;
pub(crate) use paint::{Glints, Ground, Hole};
pub(crate) use parallel::{in_parallel, map_bands};
pub(crate) use stack::{Stack, for_each_of};
pub(crate) use tapped::Tapped;

use crate::Result;

/// Takes bands from any thread, in any order. An error stops the stream.
pub(crate) type Sink<'a> = dyn Fn(Band<'_>) -> Result<()> + Sync + 'a;

/// Runs `work` until no stream asks to be read again.
///
/// Some things show only once every texel has been seen, such as a NaN's neighbours or which way
/// round a cube's faces are. So that ordinary maps are decoded only once, a first stream assumes
/// the ordinary. If that proves wrong, it ends in [`Error::reread`](crate::Error::reread), and all
/// later streams are right.
pub(crate) fn until_settled<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match work() {
            Err(error) if error.asks_to_reread() => {}
            outcome => return outcome,
        }
    }
}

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

    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    fn supply(&self) -> Supply<'_> {
        Supply::Streamed
    }
}

/// How an image gets to a GPU.
#[cfg_attr(not(feature = "gpu"), allow(dead_code))]
pub(crate) enum Supply<'a> {
    /// It goes up for each pass, and the device holds one batch at a time.
    Streamed,
    /// It goes up once, and stays until the job ends. A job has one such image at most.
    Resident,
    /// The device edits another image.
    Edited(&'a Edited<'a>),
}
