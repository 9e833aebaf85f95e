// Directions and solid angles of four texels of a row at once. `src/cpu/geometry.rs` is the twin.
// Nothing here calls sin, cos or atan, whose precision is up to the driver.

const PI = 3.14159265358979;

// From this many cells across a face, the series for a cell's solid angle is exact to f32.
const CELLS_ACROSS_FACE = 64u;
const CELLS_ACROSS_OCTAHEDRON = 16u;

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

// The solid angles of texels, each as the sum of `cells`² cells. Those beyond the face do not count.
fn face_cells(s: vec4<f32>, t: f32, steps_across: u32, cells: u32) -> vec4<f32> {
    let side = 2.0 / f32(steps_across * cells);
    let first = 0.5 - f32(cells) / 2.0;
    var total = vec4(0.0);
    for (var j = 0u; j < cells; j++) {
        let cell_t = t + (f32(j) + first) * side;
        var row = vec4(0.0);
        for (var i = 0u; i < cells; i++) {
            let cell_s = s + (f32(i) + first) * side;
            let cell = cell_solid_angle(inverseSqrt(1.0 + cell_s * cell_s + cell_t * cell_t), side);
            row += select(vec4(0.0), cell, max(abs(cell_s), vec4(abs(cell_t))) < vec4(1.0));
        }
        total += row;
    }
    return total;
}

fn on_face(face: u32, s: vec4<f32>, t: f32, solid_angle: vec4<f32>) -> Patches {
    let scale = inverseSqrt(1.0 + s * s + t * t);
    let outward = select(scale, -scale, (face & 1u) == 1u);
    if face < 2u {
        return Patches(outward, -t * scale, -s * outward, solid_angle);
    }
    if face < 4u {
        return Patches(s * scale, outward, t * outward, solid_angle);
    }
    return Patches(s * outward, -t * scale, outward, solid_angle);
}

// `row` counts down a column of six faces: +X −X +Y −Y +Z −Z.
fn cube_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let face = row / size;
    let s = centres(columns, size);
    let t = centres(vec4(row - face * size), size).x;
    var solid_angle = cell_solid_angle(inverseSqrt(1.0 + s * s + t * t), 2.0 / f32(size));
    if size < CELLS_ACROSS_FACE {
        solid_angle = face_cells(s, t, size, (CELLS_ACROSS_FACE + size - 1u) / size);
    }
    return on_face(face, s, t, solid_angle);
}

// OpenEXR's cube, whose outer texels are centred on the edges, with half of their cells beyond.
fn edge_cube_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let face = row / size;
    let steps = size - 1u;
    let stretch = f32(size) / f32(steps);
    let s = centres(columns, size) * stretch;
    let t = centres(vec4(row - face * size), size).x * stretch;
    let cells = (CELLS_ACROSS_FACE + steps - 1u) / steps;
    let solid_angle = face_cells(s, t, steps, cells + cells % 2u);
    // Half a texel has its centre a quarter of a step from the edge.
    let far = 1.0 - 0.5 / f32(steps);
    return on_face(face, clamp(s, vec4(-far), vec4(far)), clamp(t, -far, far), solid_angle);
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

// Four points of the octahedron, and their distances from its centre.
struct Corners {
    x: vec4<f32>,
    y: vec4<f32>,
    z: vec4<f32>,
    distance: vec4<f32>,
}

// For u and v from 0 to 1.
fn on_octahedron(u: vec4<f32>, v: vec4<f32>) -> Corners {
    let y = 1.0 - u - v;
    let x = u + min(y, vec4(0.0));
    let z = v + min(y, vec4(0.0));
    return Corners(x, y, z, sqrt(x * x + y * y + z * z));
}

fn corner_dots(a: Corners, b: Corners) -> vec4<f32> {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Half of a cell with this side. `src/sphere/octahedron.rs` derives it.
fn octahedron_triangle(a: Corners, b: Corners, c: Corners, side: f32) -> vec4<f32> {
    let tangent = side * side / (a.distance * b.distance * c.distance
        + corner_dots(a, b) * c.distance + corner_dots(b, c) * a.distance + corner_dots(c, a) * b.distance);
    return tangent * (2.0 - 2.0 / 3.0 * tangent * tangent);
}

fn octahedral_patches(columns: vec4<u32>, row: u32, size: u32, texel_area: f32) -> Patches {
    let u = centres(columns, size);
    let v = centres(vec4(row), size);
    // No fold crosses a cell of an even grid, but along its diagonal.
    let least = (CELLS_ACROSS_OCTAHEDRON + size - 1u) / size;
    let cells = least + size * least % 2u;
    let side = 2.0 / f32(size * cells);
    let first = 0.5 - f32(cells) / 2.0;
    var solid_angle = vec4(0.0);
    for (var i = 0u; i < cells * cells; i++) {
        let left = abs(u + (f32(i % cells) + first) * side) - side / 2.0;
        let top = abs(v + (f32(i / cells) + first) * side) - side / 2.0;
        let b = on_octahedron(left + side, top);
        let c = on_octahedron(left, top + side);
        solid_angle += octahedron_triangle(on_octahedron(left, top), b, c, side)
            + octahedron_triangle(on_octahedron(left + side, top + side), b, c, side);
    }
    let p = on_octahedron(abs(u), abs(v));
    return Patches(sign(u) * p.x / p.distance, p.y / p.distance, sign(v) * p.z / p.distance, solid_angle);
}
