//! What the test programs share: a harness that can report a test as skipped, and the things
//! whose absence is a reason to skip.

// Each test program uses its own part of this module.
#![allow(dead_code, unused_imports, unused_macros)]

#[cfg(feature = "gpu")]
mod gpu;
mod harness;

#[cfg(feature = "gpu")]
pub use gpu::*;
pub use harness::*;
