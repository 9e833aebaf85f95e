// What a thread adds up, and how a probe's total becomes its rows.

// The integrals of radiance × 1, y, z, x, xy, yz, 3z² − 1, xz and x² − y².
var<private> sums: array<vec3<f32>, 9>;
var<workgroup> probe_total: Element;

// NaN and −∞ count as 0, and +∞ as 65504. The bits are tested, because compilers
// assume that floats are finite.
fn load_texel(at: vec2<u32>, layer: u32) -> vec3<f32> {
    const INFINITY = vec3(0x7f800000u);
    let bits = bitcast<vec3<u32>>(textureLoad(texels, at, layer, 0).rgb);
    let stand_in = select(vec3(0.0), vec3(65504.0), bits == INFINITY);
    return select(stand_in, bitcast<vec3<f32>>(bits), (bits & INFINITY) != INFINITY);
}

fn sums_as_element() -> Element {
    var flat: Element;
    for (var i = 0u; i < 9u; i++) {
        flat[3u * i] = sums[i].r;
        flat[3u * i + 1u] = sums[i].g;
        flat[3u * i + 2u] = sums[i].b;
    }
    return flat;
}

// All threads call this together, with the total in thread 0.
fn write_probe(thread: Thread, probe: u32, total: Element) {
    if thread.index == 0u {
        probe_total = total;
    }
    workgroupBarrier();
    if thread.index >= 9u || probe >= job.probes {
        return;
    }
    var row = vec3(0.0);
    for (var j = 0u; j < 9u; j++) {
        let at = 9u * thread.index + j;
        let sum = vec3(probe_total[3u * j], probe_total[3u * j + 1u], probe_total[3u * j + 2u]);
        row += conversion.weights[at / 4u][at % 4u] * basis_factor(j) * sum;
    }
    output[job.first_row + 9u * probe + thread.index] =
        vec4(select(row, row.rrr, conversion.grey != 0u), 0.0);
}

fn basis_factor(index: u32) -> f32 {
    switch index {
        case 0u: { return 0.282094792; }
        case 1u, 2u, 3u: { return 0.488602512; }
        case 6u: { return 0.315391565; }
        case 8u: { return 0.546274215; }
        default: { return 1.092548431; }
    }
}
