// Nine of any number of coefficients, for any layout but a panorama. `tables[8·l + m]` holds the
// factors of the recurrence in `src/sh/basis.rs`.

fn basis(term: Harmonic, p: Patches) -> vec4<f32> {
    let m = term.order;
    var re = vec4(1.0);
    var im = vec4(0.0);
    for (var i = 0u; i < m; i++) {
        let turned = re * p.x - im * p.y;
        im = re * p.y + im * p.x;
        re = turned;
    }
    var legendre = vec4(tables[8u * m + m].x);
    var before = vec4(0.0);
    for (var l = m + 1u; l <= term.band; l++) {
        let factors = tables[8u * l + m];
        let next = factors.x * p.z * legendre - factors.y * before;
        before = legendre;
        legendre = next;
    }
    return legendre * select(re, im, term.is_sine);
}

fn add_terms(texels: Quad, quad: u32, y: u32, first: u32) {
    let p = patches(4u * quad + vec4(0u, 1u, 2u, 3u), y, map.width, map.texel_area);
    for (var i = 0u; i < min(9u, BANDS * BANDS - first); i++) {
        sums[i] += weigh(texels, basis(harmonic(first + i), p) * p.solid_angle);
    }
}
