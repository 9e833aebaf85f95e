// Gives each texel that the host has traced the sum of its runs.

#const GRID_WIDTH

struct TracedTexel {
    place: vec2<u32>,
    first_run: u32,
    run_count: u32,
}

@group(0) @binding(0) var<uniform> width: u32;
@group(0) @binding(1) var<storage, read> texels: array<TracedTexel>;
@group(0) @binding(2) var<storage, read> run_sums: array<vec4<f32>>;
@group(0) @binding(3) var<storage, read_write> sums: array<vec4<f32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let number = id.y * GRID_WIDTH * 64u + id.x;
    if number >= arrayLength(&texels) {
        return;
    }
    let texel = texels[number];
    var sum = vec4(0.0);
    // In two levels, as a texel of a tiny image has thousands.
    for (var first = 0u; first < texel.run_count; first += 32u) {
        var part = vec4(0.0);
        for (var i = first; i < min(first + 32u, texel.run_count); i++) {
            part += run_sums[texel.first_run + i];
        }
        sum += part;
    }
    sums[texel.place.y * width + texel.place.x] = sum;
}
