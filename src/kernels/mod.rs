//! A folder for each kernel. Its `mod.rs` says what it takes and gives, and runs one of its twins.
//!
//! `cpu.rs` gives the same bytes on every machine: vectors have sixteen lanes at every SIMD level,
//! nothing is fused, and bands are summed in the order of their rows. `gpu.rs` only records, and all
//! its sums, scans and sorts are the primitives'. Its shaders are in `shaders/kernels`.

pub(crate) mod astc;
pub(crate) mod bc6h;
pub(crate) mod brdf;
pub(crate) mod cells;
pub(crate) mod distributions;
#[cfg(feature = "gpu")]
mod edit;
#[cfg(feature = "gpu")]
pub(crate) mod feed;
#[cfg(feature = "gpu")]
mod meter;
pub(crate) mod pack;
pub(crate) mod prefilter;
pub(crate) mod profiles;
pub(crate) mod project;
pub(crate) mod recolor;
pub(crate) mod resample;
pub(crate) mod select;
pub(crate) mod sun;
pub(crate) mod survey;
#[cfg(all(test, feature = "gpu"))]
pub(crate) mod variants;

use crate::progress::Progress;
use crate::{Cancellation, Result};

/// Where kernels run.
#[derive(Clone, Copy)]
pub(crate) struct Processor<'a> {
    /// `None` for the CPU.
    #[cfg(feature = "gpu")]
    pub gpu: Option<&'a crate::gpu::Driver<'a>>,
    pub cancellation: &'a Cancellation,
    pub progress: Option<&'a Progress<'a>>,
}

impl<'a> Processor<'a> {
    pub fn cpu(cancellation: &'a Cancellation) -> Self {
        Self {
            #[cfg(feature = "gpu")]
            gpu: None,
            cancellation,
            progress: None,
        }
    }

    pub fn is_gpu(self) -> bool {
        #[cfg(feature = "gpu")]
        return self.gpu.is_some();
        #[cfg(not(feature = "gpu"))]
        false
    }

    /// Counts some work as done, and fails once the job is cancelled.
    pub fn advance(self, work: u64) -> Result<()> {
        self.progress.inspect(|progress| progress.advance(work));
        self.cancellation.check()
    }
}
