// Stages the mirror's mip, from a resampled cube.

#import kernels/prefilter/to_staging

@group(0) @binding(0) var<uniform> size: u32;
@group(0) @binding(1) var<storage, read> sums: array<vec4<f32>>;

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let sum = sums[id.y * size + id.x];
    store_texel(0u, id.xy, sum.rgb / sum.w);
}
