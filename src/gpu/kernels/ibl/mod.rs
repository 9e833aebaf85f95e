//! The kernels of image-based lighting.

mod brdf;
mod prefilter;

pub(crate) use brdf::brdf;
pub(crate) use prefilter::prefilter;

#[cfg(test)]
mod tests {
    use super::prefilter::Pass;
    use crate::convolution::Node;
    use crate::gpu::primitives::translation::{assert_layout, assert_translates};

    #[test]
    fn shaders_translate_and_share_their_layouts() {
        let prefilter = super::prefilter::shader();
        assert_translates(&prefilter, 0);
        assert_translates(&super::brdf::shader(), 0);
        assert_layout!(&prefilter, Pass { size, alpha, leaves_across, first_tile });
        assert_layout!(&prefilter, Node { light, solid_angle, centre, spread });
    }
}
