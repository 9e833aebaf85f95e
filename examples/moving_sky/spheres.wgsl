// Five spheres before the sky, from a mirror to matt plastic. The camera looks along −Z.

@group(0) @binding(2) var<storage, read> light: ShbakeSky;
@group(0) @binding(3) var specular: texture_cube<f32>;
@group(0) @binding(4) var trilinear: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) on_screen: vec2<f32>,
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> Corner {
    let corner = vec2(f32(index % 2u), f32(index / 2u)) * 4.0 - 1.0;
    return Corner(vec4(corner, 0.0, 1.0), corner * vec2(5.0, 1.0));
}

fn lit(albedo: vec3<f32>, f0: vec3<f32>, own_roughness: f32, normal: vec3<f32>) -> vec3<f32> {
    // An engine looks this up in the BRDF table of `shbake ibl`.
    let table = vec2(1.0 - 0.6 * own_roughness * own_roughness, 0.0);
    let eye = vec3(0.0, 0.0, 1.0);
    let level = shbake_ibl_level_linear(own_roughness, f32(textureNumLevels(specular)));
    let radiance = textureSampleLevel(specular, trilinear, reflect(-eye, normal), level).rgb;
    let roughness = shbake_ibl_sun_roughness(own_roughness, light.sun_radius);
    return shbake_ibl_shade(albedo, f0, table, radiance, shbake_diffuse_from_radiance(light.rest, normal))
        + shbake_ibl_shade_sun(albedo, f0, table, roughness, normal, eye, light.sun_direction, light.sun_irradiance);
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4<f32> {
    let sphere = round(corner.on_screen.x / 2.0);
    let offset = (corner.on_screen - vec2(2.0 * sphere, 0.0)) / 0.8;
    var colour = sky(normalize(vec3(corner.on_screen, -3.0)));
    if length(offset) < 1.0 {
        let normal = vec3(offset, sqrt(1.0 - dot(offset, offset)));
        let is_metal = sphere <= 0.0;
        let albedo = select(vec3(0.8, 0.25, 0.2), vec3(0.0), is_metal);
        let f0 = select(vec3(0.04), vec3(0.9), is_metal);
        colour = lit(albedo, f0, select(0.7 * sphere - 0.5, 0.25 * sphere + 0.5, is_metal), normal);
    }
    return vec4(1.0 - exp(-2.0 * max(colour, vec3(0.0))), 1.0);
}
