//! Everything that touches wgpu.

pub(crate) mod assembler;
pub(crate) mod batch;
#[cfg(test)]
pub(crate) mod checks;
mod driver;
mod open;
pub mod primitives;
pub mod probes;
mod queue;
mod resident;
pub(crate) mod texture;
mod timing;
mod upload;
mod workshop;

pub(crate) use driver::Driver;
pub(crate) use open::{AdapterRequest, adapters, open};
pub(crate) use resident::ResidentMap;
pub use wgpu;
pub(crate) use workshop::{Fused, Workshop};
