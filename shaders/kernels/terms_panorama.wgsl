// Three bands of a panorama, about its own pole: five moments a channel give all nine terms.
// `tables` holds cos φ, sin φ, cos 2φ and sin 2φ for each quad, then two entries for each row with
// the weights of (l, |m|) = (0,0) (1,0) (1,1) (2,0) (2,1) (2,2).
//
// A thread keeps to two rows, so it weighs their moments only once and loads the tables half as
// often. With more rows, the registers run out.

struct Moments {
    plain: vec3<f32>,
    cos1: vec3<f32>,
    sin1: vec3<f32>,
    cos2: vec3<f32>,
    sin2: vec3<f32>,
}

fn add_weighted(sum: vec3<f32>, t: Quad, weights: vec4<f32>) -> vec3<f32> {
    var total = fma(vec3(t.r.x, t.g.x, t.b.x), weights.xxx, sum);
    total = fma(vec3(t.r.y, t.g.y, t.b.y), weights.yyy, total);
    total = fma(vec3(t.r.z, t.g.z, t.b.z), weights.zzz, total);
    return fma(vec3(t.r.w, t.g.w, t.b.w), weights.www, total);
}

fn add_quad(row: Moments, texels: Quad, quad: u32) -> Moments {
    return Moments(
        add_weighted(row.plain, texels, vec4(1.0)),
        add_weighted(row.cos1, texels, tables[quad]),
        add_weighted(row.sin1, texels, tables[quad + map.quads]),
        add_weighted(row.cos2, texels, tables[quad + 2u * map.quads]),
        add_weighted(row.sin2, texels, tables[quad + 3u * map.quads]),
    );
}

fn add_row(row: Moments, y: u32) {
    let low = tables[4u * map.quads + 2u * y];
    let high = tables[4u * map.quads + 2u * y + 1u];
    sums[0] += low.x * row.plain;
    sums[1] += low.z * row.sin1;
    sums[2] += low.y * row.plain;
    sums[3] += low.z * row.cos1;
    sums[4] += high.y * row.sin2;
    sums[5] += high.x * row.sin1;
    sums[6] += low.w * row.plain;
    sums[7] += high.x * row.cos1;
    sums[8] += high.y * row.cos2;
}

fn add_tile(thread: Thread, tile: Tile, first: u32) {
    // The threads are shared among one, two or four pairs of rows.
    let threads = WORKGROUP_SIZE >> firstLeadingBit((tile.rows - 1u) | 1u);
    let row = thread.index / threads * 2u;
    var upper = Moments();
    var lower = Moments();
    for (var quad = thread.index % threads; quad < map.quads; quad += threads) {
        let above = load_quad(tile, min(row, tile.rows - 1u), quad);
        let below = load_quad(tile, min(row + 1u, tile.rows - 1u), quad);
        upper = add_quad(upper, above, quad);
        lower = add_quad(lower, below, quad);
    }
    if row < tile.rows {
        add_row(upper, tile.first_row + row);
    }
    if row + 1u < tile.rows {
        add_row(lower, tile.first_row + row + 1u);
    }
}
