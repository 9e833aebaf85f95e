//! From bytes to a stream of texels, one file a format.

mod environment;
mod exr;
mod picture;
mod source;

pub use environment::{Environment, ReadOptions};
