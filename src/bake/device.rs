//! Choosing where a job runs, and saying afterwards where it ran.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use crate::{Adapter, Error, Warning};

/// Which processor a [`Baker`](crate::Baker) uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// A hardware GPU for the kinds and sizes of job where it pays, by a fixed rule. The CPU for
    /// all others, where there is no such GPU, and, with a warning, when the GPU fails.
    #[default]
    Auto,
    /// A GPU, even a software one. Never falls back.
    Gpu,
    /// The CPU, which needs no driver and gives the same bytes on every machine.
    Cpu,
}

impl Device {
    /// Every choice.
    pub const ALL: &[Device] = &[Self::Auto, Self::Gpu, Self::Cpu];

    /// The name in flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().copied().find(|device| device.name() == name);
        found.ok_or_else(|| {
            Error::invalid(format!("{name:?} is not a device; choose from auto, gpu, cpu"))
        })
    }
}

/// How to set up a [`Baker`](crate::Baker).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// The GPU, the CPU, or whichever suits each job.
    pub device: Device,
    /// A part of the name of the adapter to use, in any letter case. Implies [`Device::Gpu`].
    pub adapter: Option<String>,
    /// Reduce through shared memory even where the GPU has subgroup operations.
    pub no_subgroups: bool,
    /// Threads for decoding and for the CPU's kernels. By default, rayon's global pool is used.
    pub threads: Option<NonZeroUsize>,
    /// Fill in [`Report::kernel_times`], where the GPU has timestamps.
    pub time_kernels: bool,
}

/// What comes back with every job's result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// What a user should hear of.
    pub warnings: Vec<Warning>,
    /// How the map was read, for people, where that is not simply as it is stored.
    pub notes: Vec<String>,
    /// What did the work.
    pub backend: Backend,
    /// The GPU's own time for each step, with [`DeviceOptions::time_kernels`].
    pub kernel_times: Vec<(&'static str, Duration)>,
}

impl Report {
    /// With nothing to tell, from the current threads.
    pub(super) fn of_cpu() -> Self {
        let backend =
            Backend::Cpu { threads: rayon::current_num_threads(), simd: crate::simd::level_name() };
        Self { warnings: Vec::new(), notes: Vec::new(), backend, kernel_times: Vec::new() }
    }
}

/// What ran a job.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU.
    #[non_exhaustive]
    Cpu {
        /// The number of threads.
        threads: usize,
        /// The vector instructions, such as `avx2`.
        simd: &'static str,
    },
    /// A GPU.
    Gpu(Adapter),
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu { threads: 1, simd } => write!(f, "cpu: 1 thread, {simd}"),
            Self::Cpu { threads, simd } => write!(f, "cpu: {threads} threads, {simd}"),
            Self::Gpu(adapter) => write!(f, "gpu: {adapter}"),
        }
    }
}

impl DeviceOptions {
    /// Every adapter, the preferred one first, with the way that it would reduce under these
    /// options. This opens each of them, as only a running shader knows its subgroup size.
    pub fn adapters(&self) -> Vec<Adapter> {
        #[cfg(feature = "gpu")]
        return crate::gpu::adapters(self.no_subgroups);
        #[cfg(not(feature = "gpu"))]
        Vec::new()
    }
}
