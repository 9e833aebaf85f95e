//! Everything that touches wgpu.

pub mod primitives;

pub use wgpu;
