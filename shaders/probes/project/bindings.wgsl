// Projects textures to nine spherical-harmonic coefficients a probe.
//
// Dispatch `project_cubes` or `project_panoramas` with (job.tiles, job.probes) workgroups. If
// job.tiles is above 1, then dispatch `join_tiles` with job.probes workgroups.

struct Job {
    // The texels of one face, or of the panorama.
    width: u32,
    height: u32,
    // The 6:1 strips in a row of an atlas. With 0, each face or panorama is a layer.
    columns: u32,
    first_probe: u32,
    probes: u32,
    // The workgroups that share a probe, at least 1. About width × height / 1024 is a good number.
    tiles: u32,
    // The index in `output` of the first probe's first row.
    first_row: u32,
}

struct Conversion {
    // Row i of a probe is the sum of weights[9i + j] × radiance coefficient j. The 81 weights are
    // packed four to a vector, and the identity gives shbake's own convention.
    weights: array<vec4<f32>, 21>,
    // 1 to take the red channel for all three.
    grey: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<uniform> conversion: Conversion;
// 108 bytes for each tile of each probe. With one tile a probe, 108 bytes in all are enough.
@group(0) @binding(2) var<storage, read_write> partials: array<Element>;
// Nine rows a probe: red, green, blue and 0.
@group(0) @binding(3) var<storage, read_write> output: array<vec4<f32>>;
// A view of one mip level, bound as a float texture that is not filterable.
@group(1) @binding(0) var texels: texture_2d_array<f32>;
