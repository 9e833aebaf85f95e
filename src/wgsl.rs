//! Shaders for an engine to compile. They are plain text and need neither the `gpu` feature nor
//! this crate's version of wgpu. `docs/embedding.md` lists their functions and bindings.

/// Functions that light a surface from a buffer of probes, to join to a shader of yours.
pub const SHADE: &str = include_str!("../wgsl/shade.wgsl");

/// The projection of textures to probes, as a whole module. It needs only WebGPU's default limits.
pub const PROJECT: &str = include_str!("../wgsl/project.wgsl");
