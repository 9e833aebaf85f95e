// The sky, and the pass that paints it into a cube, as an engine would render a probe.

// The direction toward the sun.
@group(0) @binding(0) var<uniform> sun: vec3<f32>;
@group(0) @binding(1) var faces: texture_storage_2d_array<rgba16float, write>;

fn sky(direction: vec3<f32>) -> vec3<f32> {
    let day = smoothstep(0.0, 0.7, sun.y);
    let sunlight = mix(vec3(1.0, 0.35, 0.1), vec3(1.0, 0.92, 0.8), day);
    if direction.y < 0.0 {
        return vec3(0.16, 0.14, 0.07) * (0.15 + sunlight * sun.y);
    }
    let horizon = mix(vec3(0.5, 0.25, 0.2), vec3(0.5, 0.6, 0.75), day);
    let air = mix(horizon, vec3(0.05, 0.14, 0.45), sqrt(direction.y)) * (0.4 + 0.6 * day);
    let closeness = dot(direction, sun) - 1.0;
    return air + sunlight * (0.5 * exp(12.0 * closeness) + 300.0 * exp(800.0 * closeness));
}

@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3<u32>) {
    let p = 2.0 * (vec2<f32>(id.xy) + 0.5) / vec2<f32>(textureDimensions(faces)) - 1.0;
    var direction: vec3<f32>;
    switch id.z {
        case 0u: { direction = vec3(1.0, -p.y, -p.x); }
        case 1u: { direction = vec3(-1.0, -p.y, p.x); }
        case 2u: { direction = vec3(p.x, 1.0, p.y); }
        case 3u: { direction = vec3(p.x, -1.0, -p.y); }
        case 4u: { direction = vec3(p.x, -p.y, 1.0); }
        default: { direction = vec3(-p.x, -p.y, -1.0); }
    }
    textureStore(faces, id.xy, id.z, vec4(sky(normalize(direction)), 1.0));
}
