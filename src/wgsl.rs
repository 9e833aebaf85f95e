//! Shaders for an engine to compile. They are plain text and need neither the `gpu` feature nor
//! this crate's version of wgpu. `docs/embedding.md` lists their functions and bindings.

/// Functions that light a surface from a buffer of probes, to join to a shader of yours.
pub const SHADE: &str = include_str!("../shaders/probes/shade.wgsl");

/// The projection of textures to probes, as a whole module. It needs only WebGPU's default limits.
pub const PROJECT: &str = concat!(
    include_str!("../shaders/probes/project/bindings.wgsl"),
    include_str!("../shaders/probes/project/tiles.wgsl"),
    include_str!("../shaders/probes/project/join_tiles.wgsl"),
    include_str!("../shaders/probes/project/sums.wgsl"),
    include_str!("../shaders/probes/project/cube.wgsl"),
    include_str!("../shaders/probes/project/panorama.wgsl"),
    include_str!("../shaders/probes/project/standalone.wgsl"),
    include_str!("../shaders/common/workgroup.wgsl"),
    include_str!("../shaders/common/workgroup_shared.wgsl"),
);
