//! EXR and Radiance files, from linear Rec.709 texels in rows from the top.

pub(crate) mod exr;
pub(crate) mod radiance;
