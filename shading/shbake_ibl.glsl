// Shades a surface with the files of `shbake ibl`. It declares no textures, so it fits any bindings.
//
// Directions have unit length, point away from the surface, and are in the axes of the bake. A roughness is
// perceptual: GGX's alpha is its square. Multiply what the cubemaps give by the manifest's intensity.

// The level of the specular cubemap for a roughness, by the manifest's `roughness_curve`. `mips` is how
// many there are. This one is also that of bevy, directx and gltf.
float shbake_ibl_level_linear(float roughness, float mips) {
    return roughness * (mips - 1.0);
}

// Six mips have the roughnesses 0, 0.1, 0.2, 0.36, 0.6 and 1, and any other number lie on the lines through
// those. Levels run straight between the mips.
float shbake_ibl_level_glossy(float roughness, float mips) {
    float level = 0.0;
    float below = 0.0;
    for (float mip = 1.0; mip < mips; mip += 1.0) {
        float t = mip / (mips - 1.0);
        float above = max(max(0.5 * t, 0.8 * t - 0.12), max(1.2 * t - 0.36, 2.0 * t - 1.0));
        level += clamp((roughness - below) / (above - below), 0.0, 1.0);
        below = above;
    }
    return level;
}

// Also filament's.
float shbake_ibl_level_three(float roughness, float mips) {
    return roughness * (2.0 - roughness) * (mips - 1.0);
}

float shbake_ibl_level_unity(float roughness) {
    return 6.0 * roughness * (1.7 - 0.7 * roughness);
}

// `size` is that of the first mip.
float shbake_ibl_level_babylon(float roughness, float size) {
    return 0.8 * log2(max(size * roughness * roughness, 1.0));
}

float shbake_ibl_level_playcanvas(float roughness) {
    return 5.5 * roughness;
}

// E/pi from nine coefficients of radiance, as in a manifest without `--for`, in place of the diffuse cubemap.
// A blend of two skies' coefficients gives the blend of their light.
vec3 shbake_ibl_diffuse(vec3 sh[9], vec3 n) {
    vec3 band1 = sh[1] * n.y + sh[2] * n.z + sh[3] * n.x;
    vec3 products = sh[4] * n.x * n.y + sh[5] * n.y * n.z + sh[7] * n.x * n.z;
    vec3 squares = 0.078847891 * sh[6] * (3.0 * n.z * n.z - 1.0) + 0.136568554 * sh[8] * (n.x * n.x - n.y * n.y);
    // Ringing could take the sum below 0, which light never is.
    return max(0.282094792 * sh[0] + 0.325735008 * band1 + 0.273137108 * products + squares, vec3(0.0, 0.0, 0.0));
}

// The share of an even light that a surface reflects as specular. `table` is the BRDF table's red and green
// at (n.v, roughness).
//
// One bounce reflects f0 A + B, and loses 1 - A - B to other microfacets. Each further bounce meets the mean
// Fresnel term F and loses that share again, so they add up to a geometric series (Fdez-Aguera, 2019).
vec3 shbake_ibl_specular_share(vec3 f0, vec2 table) {
    vec3 mean_fresnel = f0 + (1.0 - f0) / 21.0;
    return (f0 * table.x + table.y) / (1.0 - mean_fresnel * (1.0 - table.x - table.y));
}

// The colour of a surface under the sky. `radiance` is the specular cubemap at the reflected direction, and
// `diffuse` is E/pi at the normal. A metal has an albedo of 0 and its colour as f0, and most other things have
// an f0 of 0.04. Only the light that is not reflected reaches the albedo.
vec3 shbake_ibl_shade(vec3 albedo, vec3 f0, vec2 table, vec3 radiance, vec3 diffuse) {
    vec3 specular = shbake_ibl_specular_share(f0, table);
    return specular * radiance + (1.0 - specular) * albedo * diffuse;
}

// The sun's disc widens a highlight by about half its radius, which is in radians. Look the table up at this
// roughness for `shbake_ibl_shade_sun`. It stops at the table's last row, so that the two agree.
float shbake_ibl_sun_roughness(float roughness, float radius) {
    float alpha = roughness * roughness;
    return clamp(sqrt(sqrt(alpha * alpha + 0.25 * radius * radius)), 0.03, 0.996);
}

// What an extracted sun adds, with the same BRDF: GGX with height-correlated Smith masking. `l` and
// `irradiance` are the manifest's `sun.direction` and `sun.irradiance`.
vec3 shbake_ibl_shade_sun(vec3 albedo, vec3 f0, vec2 table, float roughness, vec3 n, vec3 v, vec3 l, vec3 irradiance) {
    vec3 h = (v + l) / max(length(v + l), 1e-6);
    float n_dot_l = max(dot(n, l), 0.0);
    float n_dot_v = max(dot(n, v), 1e-4);
    float a2 = roughness * roughness * roughness * roughness;
    // The cross product keeps its digits where n.h is nearly 1.
    float root = dot(cross(n, h), cross(n, h)) + a2 * dot(n, h) * dot(n, h);
    float distribution = a2 / (3.14159265 * max(root * root, 1e-20));
    float masking = n_dot_l * sqrt(a2 + (1.0 - a2) * n_dot_v * n_dot_v) + n_dot_v * sqrt(a2 + (1.0 - a2) * n_dot_l * n_dot_l);
    float grazing = 1.0 - clamp(dot(v, h), 0.0, 1.0);
    vec3 fresnel = f0 + (1.0 - f0) * (grazing * grazing * grazing * grazing * grazing);
    vec3 specular = shbake_ibl_specular_share(f0, table);
    vec3 bounces = specular / max(f0 * table.x + table.y, vec3(1e-6, 1e-6, 1e-6));
    return (fresnel * bounces * (0.5 * distribution / masking) + (1.0 - specular) * albedo / 3.14159265) * irradiance * n_dot_l;
}
