//! A caller's WGSL that runs inside a primitive.

/// WGSL that takes the place of a primitive's input and output buffers, so that what it computes
/// never goes through memory. Each fused primitive lists the functions that it must declare.
///
/// Its resources are in `@group(1)`. Its functions cannot use barriers or workgroup memory.
#[derive(Clone, Debug)]
pub struct Fusion {
    pub(super) source: String,
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) built_in: bool,
}

impl Fusion {
    /// `layout` describes group 1, for the compute stage.
    pub fn new(source: &str, layout: &wgpu::BindGroupLayout) -> Self {
        Self { source: format!("{source}\n"), layout: layout.clone(), built_in: false }
    }

    /// Marks WGSL of this crate that keeps the promise of [`super::Shader::built_in`].
    pub(crate) fn built_in(self) -> Self {
        Self { built_in: true, ..self }
    }
}
