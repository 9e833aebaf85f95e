// Four bands and more, which take one layer of workgroups for every nine coefficients.

#import common/texels
#import kernels/project/sums
#const BANDS

@group(0) @binding(5) var<storage, read> tables: array<f32>;

// A coefficient's index l² + l + m, taken apart.
struct Harmonic {
    band: u32,
    // |m|
    order: u32,
    // m < 0
    is_sine: bool,
}

fn harmonic(index: u32) -> Harmonic {
    let band = u32(sqrt(f32(index) + 0.5));
    let m = i32(index - band * band) - i32(band);
    return Harmonic(band, u32(abs(m)), m < 0);
}

#if PROJECTION == Panorama
// A basis function's exact integral over a texel, about the panorama's own pole, is its column's
// weight times its row's. `tables` holds cos mφ and sin mφ of every column for each m from 1 up, then
// for each row the weights of (l, |m|), in the order l (l + 1)/2 + |m|.
fn add_nine_terms(radiance: vec3<f32>, at: vec2<u32>, first: u32) {
    let row = 2u * (BANDS - 1u) * map.width + at.y * (BANDS * (BANDS + 1u) / 2u);
    for (var i = 0u; i < min(9u, BANDS * BANDS - first); i++) {
        let term = harmonic(first + i);
        var weight = tables[row + term.band * (term.band + 1u) / 2u + term.order];
        if term.order > 0u {
            weight *= tables[(2u * term.order - select(2u, 1u, term.is_sine)) * map.width + at.x];
        }
        sums[i] += radiance * weight;
    }
}
#else
#import common/sphere/mapping

fn add_nine_terms(radiance: vec3<f32>, at: vec2<u32>, first: u32) {
    let covered = mapped_patch(at, map.width, map.texel_area);
    for (var i = 0u; i < min(9u, BANDS * BANDS - first); i++) {
        sums[i] += radiance * (basis(harmonic(first + i), covered.direction) * covered.solid_angle);
    }
}

// A part of (x + iy)^m times a Legendre function of z. `tables[2 (8 l + m)]` and the entry after it
// are the factors of the recurrence that `src/sh/basis.rs` derives.
fn basis(term: Harmonic, d: vec3<f32>) -> f32 {
    let m = term.order;
    var power = vec2(1.0, 0.0);
    for (var i = 0u; i < m; i++) {
        power = vec2(power.x * d.x - power.y * d.y, power.x * d.y + power.y * d.x);
    }
    var legendre = tables[18u * m];
    var before = 0.0;
    for (var l = m + 1u; l <= term.band; l++) {
        let factors = 2u * (8u * l + m);
        let next = tables[factors] * d.z * legendre - tables[factors + 1u] * before;
        before = legendre;
        legendre = next;
    }
    return legendre * select(power.x, power.y, term.is_sine);
}
#endif
