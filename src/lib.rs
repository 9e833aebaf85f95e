//! Bakes environment lighting for games.

mod error;
#[cfg(feature = "gpu")]
pub mod gpu;
mod lighting;
mod read;
pub mod sh;
mod sphere;
mod texels;
mod warning;
pub mod write;

pub use error::{Error, ErrorKind, Result};
pub use glam;
pub use lighting::*;
pub use read::*;
pub use sh::Sh;
pub use sphere::Layout;
pub use warning::{Warning, WarningKind};
