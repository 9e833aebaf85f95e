#import common/texture/probe

// The ∫ luminance dω, from the first of the map's harmonics, whose basis function is 1 / √(4π).
fn light_of_map(first_row: vec4<f32>) -> f32 {
    return luminance_of(first_row.rgb) * sqrt(4.0 * PI);
}
