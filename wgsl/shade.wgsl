// Lights a surface from projected probes. Declare the buffer yourself, in any group:
//
//     @group(0) @binding(0) var<storage, read> probes: array<ShbakeProbe>;
//
// Directions have unit length, and are in the axes that the probes were projected to. The rows
// must be in shbake's order and without the Condon-Shortley sign.

alias ShbakeProbe = array<vec4<f32>, 9>;

// What a `SunFinder` leaves in its output.
struct ShbakeSky {
    // The harmonics of all but the sun.
    rest: ShbakeProbe,
    // Toward the sun, or up if there is none.
    sun_direction: vec3<f32>,
    // In radians.
    sun_radius: f32,
    // On a surface that faces it, or 0.
    sun_irradiance: vec3<f32>,
    // 1 or 0.
    has_sun: f32,
    unused: array<vec4<f32>, 7>,
}

// E/π from the sun alone.
fn shbake_diffuse_from_sun(sky: ShbakeSky, normal: vec3<f32>) -> vec3<f32> {
    return sky.sun_irradiance * max(dot(normal, sky.sun_direction), 0.0) / 3.14159265;
}

// E/π from the `polynomial` quantity, which is the cheapest to shade. Multiply it by the albedo.
fn shbake_diffuse_from_polynomial(probe: ShbakeProbe, normal: vec3<f32>) -> vec3<f32> {
    return shbake_sum(probe, normal, 1.0, 1.0, vec3(1.0));
}

// E/π from the `radiance` quantity.
fn shbake_diffuse_from_radiance(probe: ShbakeProbe, normal: vec3<f32>) -> vec3<f32> {
    return shbake_sum(probe, normal, SHBAKE_BAND_0, SHBAKE_BAND_1 * 2.0 / 3.0, SHBAKE_BAND_2 / 4.0);
}

// What the `radiance`, `irradiance` or `diffuse` quantity holds for a direction: L, E or E/π.
fn shbake_evaluate(probe: ShbakeProbe, direction: vec3<f32>) -> vec3<f32> {
    return shbake_sum(probe, direction, SHBAKE_BAND_0, SHBAKE_BAND_1, SHBAKE_BAND_2);
}

const SHBAKE_BAND_0 = 0.282094792;
const SHBAKE_BAND_1 = 0.488602512;
// For the products, for 3z² − 1, and for x² − y².
const SHBAKE_BAND_2 = vec3(1.092548431, 0.315391565, 0.546274215);

fn shbake_sum(c: ShbakeProbe, n: vec3<f32>, band0: f32, band1: f32, band2: vec3<f32>) -> vec3<f32> {
    let sum = band0 * c[0]
        + band1 * (c[1] * n.y + c[2] * n.z + c[3] * n.x)
        + band2.x * (c[4] * n.x * n.y + c[5] * n.y * n.z + c[7] * n.x * n.z)
        + band2.y * c[6] * (3.0 * n.z * n.z - 1.0)
        + band2.z * c[8] * (n.x * n.x - n.y * n.y);
    // Ringing could take the sum below 0, which light never is.
    return max(sum.rgb, vec3(0.0));
}
