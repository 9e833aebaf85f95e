// Fused into the compaction: lists the texels of a caller's probe that are bright enough for a sun.
//
// So that one workgroup can search them, a texel with less than a step of the light is kept by that chance,
// and then stands for a whole step. The dice depend on the texel alone.

#import common/texture/probe
#import kernels/sun/level
#const FAINT_CONTRAST
#const STEPS

@group(1) @binding(2) var<storage, read> first_row: vec4<f32>;
// A direction and its luminance.
@group(1) @binding(3) var<storage, read_write> spots: array<vec4<f32>>;
// The ∫ luminance dω that each stands for.
@group(1) @binding(4) var<storage, read_write> spot_lights: array<f32>;

// A hash, from 0 to 1.
fn dice(index: u32) -> f32 {
    var bits = index * 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    return f32(((bits ^ (bits >> 13u)) * 0xc2b2ae35u) >> 8u) / 16777216.0;
}

// The column and the row in a face, and that face.
fn place_of(index: u32) -> vec3<u32> {
    let row = index / shape.size.x;
    return vec3(index % shape.size.x, row % shape.size.y, row / shape.size.y);
}

fn keep(index: u32) -> bool {
    let at = place_of(index);
    let light = light_of_map(first_row);
    let luminance = luminance_of(load_stored(at.xy, at.z));
    if luminance < FAINT_CONTRAST * light / (4.0 * PI) {
        return false;
    }
    return luminance * patch_of(at.xy, at.z).solid_angle > dice(index) * light / f32(STEPS);
}

fn emit(index: u32, position: u32) {
    if position < arrayLength(&spots) {
        let at = place_of(index);
        let luminance = luminance_of(load_stored(at.xy, at.z));
        let covered = patch_of(at.xy, at.z);
        spots[position] = vec4(covered.direction, luminance);
        spot_lights[position] = max(luminance * covered.solid_angle, light_of_map(first_row) / f32(STEPS));
    }
}
