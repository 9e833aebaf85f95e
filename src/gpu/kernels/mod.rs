//! The host side of each lighting kernel in `shaders/kernels`.

/// The text of a file in `shaders`.
macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}

mod fused;
pub(crate) mod ibl;
pub(crate) mod lights;
mod project;
#[cfg(test)]
mod variants;

pub(crate) use project::{Projector, project};
