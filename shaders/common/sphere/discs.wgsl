// The two round probes. A texel's solid angle is `texel_area` times the Jacobian at its centre.

#import common/sphere/patch

// The angle θ from −Z is π times the radius, so the Jacobian is π² sin θ / θ.
fn angular_patch(at: vec2<u32>, size: u32, texel_area: f32) -> Patch {
    let p = texel_centre(at, size, size);
    let theta_squared = PI * PI * min(dot(p, p), 1.0);
    // The Taylor series of sin θ / θ and cos θ.
    var sinc = 1.0;
    var cosine = 1.0;
    for (var n = 18.0; n > 1.0; n -= 2.0) {
        sinc = 1.0 - theta_squared * (1.0 / (n * (n + 1.0))) * sinc;
        cosine = 1.0 - theta_squared * (1.0 / (n * (n - 1.0))) * cosine;
    }
    return Patch(vec3(vec2(p.x, -p.y) * (PI * sinc), -cosine), texel_area * PI * PI * max(sinc, 0.0));
}

// The view mirrored in the normal (x, −y, √(1 − r²)). The Jacobian is 4 everywhere.
fn mirror_ball_patch(at: vec2<u32>, size: u32, texel_area: f32) -> Patch {
    let p = texel_centre(at, size, size);
    let inside = max((1.0 - p.x) * (1.0 + p.x) - p.y * p.y, 0.0);
    return Patch(vec3(vec2(p.x, -p.y) * (2.0 * sqrt(inside)), 2.0 * inside - 1.0), 4.0 * texel_area);
}
