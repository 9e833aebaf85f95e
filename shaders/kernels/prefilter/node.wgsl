// A cube's light as a pyramid of cells: level after level from the top down, each as six faces of rows.

#const TOP_ACROSS

struct Node {
    // ∫ RGB dω, less the floor.
    light: vec3<f32>,
    solid_angle: f32,
    // The unit vector to the light's centroid.
    centre: vec3<f32>,
    // The light's mean squared distance from there.
    spread: f32,
}

// `src/kernels/prefilter/mod.rs` explains it.
struct SourceTexels {
    pole: vec3<f32>,
    at_pole: f32,
    at_horizon: f32,
}

struct TreeShape {
    source: SourceTexels,
    leaves_across: u32,
    lobe_count: u32,
}

// `cell.y` counts down all six faces.
fn node_index(across: u32, cell: vec2<u32>) -> u32 {
    return 2u * (across * across - TOP_ACROSS * TOP_ACROSS) + cell.y * across + cell.x;
}
