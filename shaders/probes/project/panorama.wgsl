// The exact integral over a panorama's texel is its row's integral over θ times its column's mean
// over φ. A thread takes several texels of one row, and weighs their five moments once.

const PI = 3.14159265358979;
const PANORAMA_RUN = 4u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn project_panoramas(invocation: Invocation) {
    let thread = locate(invocation);
    let tile = find_tile(thread, vec2((job.width + PANORAMA_RUN - 1u) / PANORAMA_RUN, job.height));
    for (var block = tile.first_block; block < tile.end_block; block += job.tiles) {
        let at = place_in_block(thread, tile, block);
        if all(at < tile.size) {
            add_panorama_texels(at, tile.size.x, job.first_probe + tile.probe);
        }
    }
    finish_tile(thread, tile);
}

fn add_panorama_texels(at: vec2<u32>, stride: u32, probe: u32) {
    let half_column = turn(1, job.width);
    let damping = half_column.y * f32(job.width) / PI;
    var plain = vec3(0.0);
    var cos1 = vec3(0.0);
    var sin1 = vec3(0.0);
    var cos2 = vec3(0.0);
    var sin2 = vec3(0.0);
    for (var step = 0u; step < PANORAMA_RUN; step++) {
        let x = at.x + step * stride;
        let texel = load_texel(vec2(min(x, job.width - 1u), at.y), probe);
        let radiance = select(vec3(0.0), texel, x < job.width);
        let phi = turn(i32(2u * min(x, job.width - 1u) + 1u) - i32(job.width), job.width);
        let once = phi * damping;
        let twice = vec2(phi.x * once.x - phi.y * once.y, 2.0 * phi.x * once.y) * half_column.x;
        plain += radiance;
        cos1 += radiance * once.x;
        sin1 += radiance * once.y;
        cos2 += radiance * twice.x;
        sin2 += radiance * twice.y;
    }

    // Over θ ± h, cos θ runs through c.x ∓ s.y and sin θ through c.y ± s.x. In these terms the
    // integrals are products, and thin rows lose no precision.
    let theta = turn(i32(2u * at.y + 1u), 2u * job.height);
    let half_row = turn(1, 2u * job.height);
    let c = theta * half_row.x;
    let s = theta * half_row.y;
    let row = PI / f32(job.height);
    let column = 2.0 * PI / f32(job.width);
    let of_one = 2.0 * column * s.y;
    let of_cos = of_one * c.x;
    let of_sin = of_one * c.y + 0.5 * column * sine_deficit(row);
    let of_cos_cos = of_one * (c.x * c.x + s.y * s.y / 3.0);
    let of_sin_cos = 2.0 * column * s.x * (c.y * c.y + s.x * s.x / 3.0);
    let of_sin_sin = of_one - of_cos_cos;

    sums[0] += of_one * plain;
    sums[1] += of_cos * plain;
    sums[2] += of_sin * sin1;
    sums[3] += of_sin * cos1;
    sums[4] += of_sin_cos * cos1;
    sums[5] += of_sin_cos * sin1;
    sums[6] += 1.5 * of_sin_sin * (plain - cos2) - of_one * plain;
    sums[7] += 0.5 * of_sin_sin * sin2;
    sums[8] += 0.5 * of_sin_sin * (plain + cos2) - of_cos_cos * plain;
}

// The cosine and sine of π × steps / half_turn, for angles within ±π. The precision of cos and
// sin is up to the driver.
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
