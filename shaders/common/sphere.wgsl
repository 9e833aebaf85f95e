// Directions and solid angles of four texels of a row at once. `src/cpu/geometry.rs` is the twin.
// Nothing here calls sin, cos or atan, whose precision is up to the driver.

const PI = 3.14159265358979;

// From this many cells across a face, the series for a cell's solid angle is exact to f32.
const CELLS_ACROSS_FACE = 64u;

struct Patches {
    x: vec4<f32>,
    y: vec4<f32>,
    z: vec4<f32>,
    solid_angle: vec4<f32>,
}

// Texel centres in −1..1.
fn centres(texels: vec4<u32>, size: u32) -> vec4<f32> {
    return vec4<f32>(vec4<i32>(2u * texels + 1u) - i32(size)) / f32(size);
}

// The Jacobian r⁻³ and its second-order term. The closed form cancels in f32.
fn cell_solid_angle(inverse_distance: vec4<f32>, side: f32) -> vec4<f32> {
    let q = inverse_distance * inverse_distance;
    let area = side * side;
    return area * q * inverse_distance * (1.0 + area / 24.0 * q * (9.0 - 15.0 * q));
}

fn small_face_solid_angle(s: vec4<f32>, t: f32, size: u32) -> vec4<f32> {
    let cells = (CELLS_ACROSS_FACE + size - 1u) / size;
    let side = 2.0 / f32(size * cells);
    let first = 0.5 - f32(cells) / 2.0;
    var total = vec4(0.0);
    for (var j = 0u; j < cells; j++) {
        let cell_t = t + (f32(j) + first) * side;
        var row = vec4(0.0);
        for (var i = 0u; i < cells; i++) {
            let cell_s = s + (f32(i) + first) * side;
            row += cell_solid_angle(inverseSqrt(1.0 + cell_s * cell_s + cell_t * cell_t), side);
        }
        total += row;
    }
    return total;
}

// `row` counts down a column of six faces: +X −X +Y −Y +Z −Z.
fn cube_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let face = row / size;
    let s = centres(columns, size);
    let t = centres(vec4(row - face * size), size).x;
    let scale = inverseSqrt(1.0 + s * s + t * t);
    var solid_angle = cell_solid_angle(scale, 2.0 / f32(size));
    if size < CELLS_ACROSS_FACE {
        solid_angle = small_face_solid_angle(s, t, size);
    }
    let outward = select(scale, -scale, (face & 1u) == 1u);
    if face < 2u {
        return Patches(outward, -t * scale, -s * outward, solid_angle);
    }
    if face < 4u {
        return Patches(s * scale, outward, t * outward, solid_angle);
    }
    return Patches(s * outward, -t * scale, outward, solid_angle);
}

fn angular_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let u = centres(columns, size);
    let v = centres(vec4(row), size);
    let theta_squared = PI * PI * min(u * u + v * v, vec4(1.0));
    // The Taylor series of sin θ / θ and cos θ.
    var sinc = vec4(1.0);
    var cosine = vec4(1.0);
    for (var n = 18.0; n > 1.0; n -= 2.0) {
        sinc = 1.0 - theta_squared * (1.0 / (n * (n + 1.0))) * sinc;
        cosine = 1.0 - theta_squared * (1.0 / (n * (n - 1.0))) * cosine;
    }
    return Patches(u * PI * sinc, -v * PI * sinc, -cosine, texel_area * PI * PI * max(sinc, vec4(0.0)));
}

fn mirror_ball_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let u = centres(columns, size);
    let v = centres(vec4(row), size);
    let inside = max((1.0 - u) * (1.0 + u) - v * v, vec4(0.0));
    let spread = 2.0 * sqrt(inside);
    return Patches(u * spread, -v * spread, 2.0 * inside - 1.0, vec4(4.0 * texel_area));
}

fn octahedral_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let u = centres(columns, size);
    let v = centres(vec4(row), size);
    let y = 1.0 - abs(u) - abs(v);
    let fold = min(y, vec4(0.0));
    let x = u + sign(u) * fold;
    let z = v + sign(v) * fold;
    let scale = inverseSqrt(x * x + y * y + z * z);
    return Patches(x * scale, y * scale, z * scale, texel_area * scale * scale * scale);
}
