//! How texels cover the sphere: from a texel to its direction and solid angle, and back.

pub(crate) mod cube;
mod layout;
mod mapping;
mod octahedron;
mod panorama_weights;

pub use layout::Layout;
pub(crate) use mapping::{Mapping, Projection};
pub(crate) use panorama_weights::PanoramaWeights;
