//! A caller's WGSL that runs inside a primitive.

use crate::gpu::assembler::Wgsl;

/// WGSL that takes the place of a primitive's input and output buffers, so that what it computes
/// never goes through memory. Each fused primitive lists the functions that it must declare.
///
/// Its resources are in `@group(1)`. Its functions cannot use barriers or workgroup memory.
#[derive(Clone, Debug)]
pub struct Fusion {
    pub(super) wgsl: Wgsl,
    pub(super) layout: wgpu::BindGroupLayout,
}

impl Fusion {
    /// `layout` describes group 1, for the compute stage.
    pub fn new(source: &str, layout: &wgpu::BindGroupLayout) -> Self {
        Self::of(Wgsl::callers(source), layout)
    }

    pub(crate) fn of(wgsl: Wgsl, layout: &wgpu::BindGroupLayout) -> Self {
        Self { wgsl, layout: layout.clone() }
    }
}
