//! The kernels of image-based lighting.

mod brdf;
mod prefilter;

pub(crate) use brdf::brdf;
pub(crate) use prefilter::prefilter;
