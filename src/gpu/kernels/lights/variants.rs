//! Tests of every variant of the shaders, which need no device.

use super::survey::Element;
use super::{cells, distributions, select, survey};
use crate::gpu::kernels::variants::formats_and_mappings;
use crate::gpu::primitives::Monoid;
use crate::gpu::primitives::translation::*;

#[test]
fn kernels_over_texels_translate() {
    for (format, mapping) in formats_and_mappings() {
        for operations in on_both_paths(&survey::extremes().unwrap()) {
            let shader = survey::shader(&operations, format, &mapping);
            assert_translates(&shader, LEAST_WORKGROUP_MEMORY);
            assert_layout!(
                &shader,
                Element { not_least, not_least_lit, most, not_brightest, light }
            );
        }
        assert_translates(&cells::shader(format, &mapping), 0);
        assert_fusion_translates(Host::Compact, &select::compact_shader(format, &mapping).source);
        let monoid = select::scan_monoid().unwrap();
        assert_fusion_translates(Host::Scan(&monoid), &select::scan_shader(&mapping).source);
    }
}

#[test]
fn other_kernels_translate() {
    let (floats, pairs) = (Monoid::sum::<f32>(), Monoid::sum::<[u32; 2]>());
    let with_constants = |kernel| distributions::shader(kernel, &[]);
    assert_fusion_translates(Host::RowScan(&pairs), wgsl!("kernels/profiles"));
    assert_fusion_translates(Host::RowScan(&floats), wgsl!("kernels/cdf_sums"));
    assert_fusion_translates(
        Host::RowScan(&pairs),
        &with_constants(wgsl!("kernels/cdf_shares")).source,
    );
    assert_translates(&with_constants(wgsl!("kernels/cdf_steps")), 0);
    assert_translates(&select::count_shader(), 0);
}
