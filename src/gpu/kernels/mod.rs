//! The host side of each lighting kernel in `shaders/kernels`.

pub(crate) mod ibl;
pub(crate) mod lights;
mod project;

pub(crate) use project::{Projector, project};
