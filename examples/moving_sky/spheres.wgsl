// Three matt spheres before the sky, lit by the probe alone. The camera looks along −Z.

@group(0) @binding(2) var<storage, read> probe: ShbakeProbe;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) on_screen: vec2<f32>,
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> Corner {
    let corner = vec2(f32(index % 2u), f32(index / 2u)) * 4.0 - 1.0;
    return Corner(vec4(corner, 0.0, 1.0), corner * vec2(3.0, 1.0));
}

@fragment
fn shade(corner: Corner) -> @location(0) vec4<f32> {
    let sphere = round(corner.on_screen.x / 2.0);
    let offset = (corner.on_screen - vec2(2.0 * sphere, 0.0)) / 0.8;
    var light = sky(normalize(vec3(corner.on_screen, -2.0)));
    if length(offset) < 1.0 {
        let normal = vec3(offset, sqrt(1.0 - dot(offset, offset)));
        let tint = select(vec3(0.2, 0.45, 0.8), vec3(0.8, 0.25, 0.2), sphere < 0.0);
        light = mix(vec3(0.8), tint, abs(sphere)) * shbake_diffuse_from_polynomial(probe, normal);
    }
    return vec4(1.0 - exp(-2.0 * max(light, vec3(0.0))), 1.0);
}
