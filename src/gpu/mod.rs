//! Everything that touches wgpu.

pub(crate) mod batch;
mod device;
mod job;
pub(crate) mod kernels;
pub mod primitives;
pub mod probes;
mod upload;

pub(crate) use device::{Gpu, Request, adapters};
pub(crate) use job::Job;
pub use wgpu;
