//! How texels cover the sphere: from a texel to its direction and solid angle, and back.

pub(crate) mod cube;
mod geometry;
mod layout;
mod mapping;
mod octahedron;
mod panorama_weights;

pub(crate) use geometry::{Geometry, RUN};
pub use layout::Layout;
pub(crate) use mapping::{Mapping, Projection};
pub(crate) use panorama_weights::PanoramaWeights;
