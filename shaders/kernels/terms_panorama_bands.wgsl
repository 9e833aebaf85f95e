// Nine of any number of a panorama's coefficients, about its own pole. `tables` holds cos mφ and
// sin mφ for each quad, then for each row the weights of (l, |m|), in the order l·(l + 1)/2 + |m|.

const ROW_ENTRIES = (BANDS * (BANDS + 1u) / 2u + 3u) / 4u;

fn add_terms(texels: Quad, quad: u32, y: u32, first: u32) {
    let row = 2u * (BANDS - 1u) * map.quads + y * ROW_ENTRIES;
    for (var i = 0u; i < min(9u, BANDS * BANDS - first); i++) {
        let term = harmonic(first + i);
        var columns = vec4(1.0);
        if term.order > 0u {
            columns = tables[(2u * term.order - select(2u, 1u, term.is_sine)) * map.quads + quad];
        }
        let at = term.band * (term.band + 1u) / 2u + term.order;
        sums[i] += tables[row + at / 4u][at % 4u] * weigh(texels, columns);
    }
}
