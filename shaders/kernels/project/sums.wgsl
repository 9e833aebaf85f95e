// What a thread adds up.

#import primitives/workgroup/operations // Over nine colours, as 27 floats

// With three bands, the integrals of radiance × 1, y, z, x, xy, yz, 3z² − 1, xz and x² − y².
var<private> sums: array<vec3<f32>, 9>;

// Takes the radiance from a direction d plus that from −d, which is all that the even bands see,
// and their difference, which is all that the odd band sees. For a lone texel, both are its radiance.
fn add_light(even: vec3<f32>, odd: vec3<f32>, d: vec3<f32>, solid_angle: f32) {
    let w = d * solid_angle;
    sums[0] += even * solid_angle;
    sums[1] += odd * w.y;
    sums[2] += odd * w.z;
    sums[3] += odd * w.x;
    sums[4] += even * (w.x * d.y);
    sums[5] += even * (w.y * d.z);
    sums[6] += even * (3.0 * w.z * d.z - solid_angle);
    sums[7] += even * (w.x * d.z);
    sums[8] += even * (w.x * d.x - w.y * d.y);
}

// The sums times the factors that give each of their polynomials a norm of 1 over the sphere.
fn nine_coefficients() -> Element {
    #unroll
    for (var i = 0u; i < 9u; i++) {
        sums[i] *= basis_factor(i);
    }
    return sums_as_element();
}

fn basis_factor(index: u32) -> f32 {
    switch index {
        case 0u: { return 0.282094792; } // √(1 / 4π)
        case 1u, 2u, 3u: { return 0.488602512; } // √(3 / 4π)
        case 6u: { return 0.315391565; } // √(5 / 16π)
        case 8u: { return 0.546274215; } // √(15 / 16π)
        default: { return 1.092548431; } // √(15 / 4π)
    }
}

fn sums_as_element() -> Element {
    var flat: Element;
    #unroll
    for (var i = 0u; i < 27u; i++) {
        flat[i] = sums[i / 3u][i % 3u];
    }
    return flat;
}
