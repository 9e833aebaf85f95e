//! Jobs: each takes an environment, runs kernels on a back end, and returns a value.

mod baker;
mod convert;
mod device;
mod edits;
#[cfg(feature = "gpu")]
mod gpus;
mod harmonics;
pub mod ibl;
mod layer;
pub mod lights;
mod pass;
pub mod preview;
mod run;
mod workload;

pub use baker::Baker;
pub use convert::{ConvertOptions, Converted, ConvertedFiles, Image};
pub use device::{Backend, Device, DeviceOptions, Report};
pub use edits::Edits;
pub use harmonics::{BakeOptions, Baked, bake};
