//! Jobs: each takes an environment, runs kernels on a back end, and returns a value.

mod baker;
mod batch;
mod convert;
mod device;
mod edited_map;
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
mod written;

pub use baker::Baker;
pub use batch::run_batch;
pub use convert::{ConvertOptions, Converted, ConvertedFiles, Image};
pub use device::{Backend, Device, DeviceOptions, Report};
pub use edits::{EditRecord, Edits};
pub use harmonics::{BakeOptions, Baked, bake};
pub use written::Written;
