//! The projection's kernels, and their parameters.

use bytemuck::{Pod, Zeroable};

use crate::gpu::primitives::Access::{ReadWrite, Uniform};
use crate::gpu::primitives::{Monoid, Shader, unroll};

/// The text of a file in `shaders/probes/project`.
macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!("../../../shaders/probes/project/", $name, ".wgsl"))
    };
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    pub width: u32,
    pub height: u32,
    pub columns: u32,
    pub first_probe: u32,
    pub probes: u32,
    pub tiles: u32,
    pub first_row: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Conversion {
    weights: [[f32; 9]; 9],
    padding: [u32; 3],
    grey: [u32; 4],
}

impl Conversion {
    pub fn new(weights: [[f32; 9]; 9], grey: bool) -> Self {
        Self { weights, padding: [0; 3], grey: [grey.into(), 0, 0, 0] }
    }
}

pub(super) fn nine_colours() -> Monoid {
    Monoid::sum::<[[f32; 3]; 9]>()
}

/// For cubes, for panoramas and to join tiles, over the workgroup operations for [`nine_colours`].
pub(super) fn shaders(operations: &str) -> [Shader; 3] {
    let sums = unroll(wgsl!("sums"), &[("9u", 9)]);
    let shader = |label, own: &[&str]| Shader {
        label,
        source: [operations, wgsl!("bindings"), &sums, &own.concat()].concat(),
        buffers: &[Uniform, Uniform, ReadWrite, ReadWrite],
        built_in: true,
    };
    [
        shader("shbake project cubes", &[wgsl!("tiles"), wgsl!("cube")]),
        shader("shbake project panoramas", &[wgsl!("tiles"), wgsl!("panorama")]),
        shader("shbake join tiles", &[wgsl!("join_tiles")]),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::primitives::translation::{
        LEAST_WORKGROUP_MEMORY, assert_layout, assert_translates, on_both_paths, struct_layout,
    };

    #[test]
    fn shaders_translate_and_agree_on_layouts() {
        for shader in on_both_paths(&nine_colours()).iter().flat_map(|source| shaders(source)) {
            assert_translates(&shader, LEAST_WORKGROUP_MEMORY);
            assert_layout!(
                &shader,
                Job { width, height, columns, first_probe, probes, tiles, first_row }
            );
            let (size, members) = struct_layout(&shader, "Conversion");
            assert_eq!(size, size_of::<Conversion>());
            assert_eq!(members[1], ("grey".into(), std::mem::offset_of!(Conversion, grey)));
        }
    }
}
