// From a probe's total to its nine rows in an engine's convention.

#import <monoid> // Element
#import primitives/workgroup/thread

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

// `output` has nine rows a probe: red, green, blue and 0.
#if ENDS_A_REDUCTION
@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<uniform> conversion: Conversion;
@group(1) @binding(2) var<storage, read_write> output: array<vec4<f32>>;
#else
@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<uniform> conversion: Conversion;
@group(0) @binding(3) var<storage, read_write> output: array<vec4<f32>>;
#endif

var<workgroup> probe_total: Element;

// All threads call this together, with the total in thread 0.
fn store_total(thread: Thread, probe: u32, total: Element) {
    if thread.index == 0u {
        probe_total = total;
    }
    workgroupBarrier();
    if thread.index < 9u && probe < job.probes {
        var row = vec3(0.0);
        #unroll
        for (var j = 0u; j < 9u; j++) {
            let at = 9u * thread.index + j;
            let coefficient = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
            row += conversion.weights[at / 4u][at % 4u] * coefficient;
        }
        output[job.first_row + 9u * probe + thread.index] = vec4(select(row, row.rrr, conversion.grey != 0u), 0.0);
    }
}
