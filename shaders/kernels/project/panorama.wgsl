// Three bands of a panorama, integrated exactly over each texel.
//
// With x = sin θ cos φ, y = cos θ and z = sin θ sin φ, each polynomial is a sum of functions of θ
// times functions of φ. So a thread adds up five moments in θ down its column, and weighs them with
// the column's means over φ just once.

#import <source> // load_texel
#import common/sphere/patch
#import kernels/project/region
#import kernels/project/sums
#const ROWS_AT_ONCE

// For the rows that the workgroup is at, a texel's ∫ dω of cos θ, sin θ, sin θ cos θ and sin²θ, and
// its solid angle. They are 0 below the region.
var<workgroup> row_integrals: array<vec4<f32>, WORKGROUP_SIZE>;
var<workgroup> row_solid_angles: array<f32, WORKGROUP_SIZE>;

struct Moments {
    of_one: vec3<f32>,
    of_cos: vec3<f32>,
    of_sin: vec3<f32>,
    of_sin_cos: vec3<f32>,
    of_sin_sin: vec3<f32>,
}

fn add_panorama(thread: Thread, region: Region) {
    for (var top = region.start.y; top < region.end.y; top += WORKGROUP_SIZE) {
        let rows = min(region.end.y - top, WORKGROUP_SIZE);
        workgroupBarrier(); // The rows above may still be in use.
        integrate_row(thread.index, top + thread.index, region.size, thread.index < rows);
        workgroupBarrier();
        for (var x = region.start.x + thread.index; x < region.end.x; x += WORKGROUP_SIZE) {
            add_column(walk_down(region, vec2(x, top), rows), x, region.size.x);
        }
    }
}

fn walk_down(region: Region, top: vec2<u32>, rows: u32) -> Moments {
    var moments = Moments();
    for (var row = 0u; row < rows; row += ROWS_AT_ONCE) {
        // With no test between the loads, they are all in flight at once.
        #unroll
        for (var i = 0u; i < ROWS_AT_ONCE; i++) {
            let own = row + i;
            let radiance = load_texel(region, top + vec2(0u, min(own, rows - 1u)));
            let integrals = row_integrals[own];
            moments.of_one += radiance * row_solid_angles[own];
            moments.of_cos += radiance * integrals.x;
            moments.of_sin += radiance * integrals.y;
            moments.of_sin_cos += radiance * integrals.z;
            moments.of_sin_sin += radiance * integrals.w;
        }
    }
    return moments;
}

// Over θ ± h, cos θ runs through c.x ∓ s.y and sin θ through c.y ± s.x, where c and s are
// (cos θ, sin θ) times cos h and sin h. In these terms the integrals over sin θ dθ are products, so
// thin rows lose no precision.
fn integrate_row(slot: u32, y: u32, size: vec2<u32>, is_inside: bool) {
    let theta = turn(i32(2u * min(y, size.y - 1u) + 1u), 2u * size.y);
    let half_row = turn(1, 2u * size.y);
    let c = theta * half_row.x;
    let s = theta * half_row.y;
    let column = select(0.0, 2.0 * PI / f32(size.x), is_inside);
    let of_one = 2.0 * column * s.y;
    let of_sin = of_one * c.y + 0.5 * column * sine_deficit(PI / f32(size.y));
    let of_sin_cos = 2.0 * column * s.x * (c.y * c.y + s.x * s.x / 3.0);
    let of_cos_cos = of_one * (c.x * c.x + s.y * s.y / 3.0);
    row_integrals[slot] = vec4(of_one * c.x, of_sin, of_sin_cos, of_one - of_cos_cos);
    row_solid_angles[slot] = of_one;
}

// Over φ ± h, the mean of cos mφ or sin mφ is its value at φ times sin mh / mh.
fn add_column(moments: Moments, x: u32, width: u32) {
    let half_column = turn(1, width);
    let phi = turn(i32(2u * x + 1u) - i32(width), width);
    let once = phi * (half_column.y * f32(width) / PI);
    let twice = vec2(phi.x * once.x - phi.y * once.y, 2.0 * phi.x * once.y) * half_column.x;
    sums[0] += moments.of_one;
    sums[1] += moments.of_cos;
    sums[2] += moments.of_sin * once.y;
    sums[3] += moments.of_sin * once.x;
    sums[4] += moments.of_sin_cos * once.x;
    sums[5] += moments.of_sin_cos * once.y;
    // z² = sin²θ (1 − cos 2φ) / 2, xz = sin²θ sin 2φ / 2, x² = sin²θ (1 + cos 2φ) / 2, y² = 1 − sin²θ.
    sums[6] += moments.of_sin_sin * (1.5 - 1.5 * twice.x) - moments.of_one;
    sums[7] += moments.of_sin_sin * (0.5 * twice.y);
    sums[8] += moments.of_sin_sin * (1.5 + 0.5 * twice.x) - moments.of_one;
}

// The cosine and sine of π × steps / half_turn, for angles within ±π. Both are sines of angles that
// are folded into ±π/2 as integers.
fn turn(steps: i32, half_turn: u32) -> vec2<f32> {
    let whole = i32(half_turn);
    let folded = sign(steps) * min(abs(steps), whole - abs(steps));
    let angles = vec2(0.5 * f32(whole - 2 * abs(steps)), f32(folded)) * (PI / f32(whole));
    return angles - vec2(sine_deficit(angles.x), sine_deficit(angles.y));
}

// x − sin x, by its Taylor series.
fn sine_deficit(x: f32) -> f32 {
    var series = 1.0;
    for (var n = 16; n >= 4; n -= 2) {
        series = 1.0 - x * x * (1.0 / f32(n * (n + 1))) * series;
    }
    return x * x * x / 6.0 * series;
}
