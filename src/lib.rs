//! Bakes environment lighting for games.

mod adapter;
mod bake;
#[cfg(feature = "capi")]
mod capi;
mod convolution;
mod cpu;
mod encode;
mod error;
#[cfg(feature = "gpu")]
pub mod gpu;
mod lighting;
mod measure;
mod read;
mod sampling;
pub mod sh;
mod simd;
mod sphere;
mod texels;
mod warning;
pub mod wgsl;
pub mod write;

pub use adapter::Adapter;
pub use bake::*;
pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use lighting::*;
pub use read::*;
pub use sh::Sh;
pub use sphere::Layout;
pub use warning::{Warning, WarningKind};
