//! What the tests share: a harness that can report a test as skipped, the things whose absence is
//! a reason to skip, and maps and references that owe nothing to shbake.

pub mod backends;
#[cfg(feature = "cli")]
pub mod command;
pub mod ggx;
#[cfg(feature = "gpu")]
mod gpu;
mod harness;
pub mod maps;
pub mod reference;
pub mod scene;
pub mod sky;

#[cfg(feature = "gpu")]
pub use gpu::*;
pub use harness::*;
