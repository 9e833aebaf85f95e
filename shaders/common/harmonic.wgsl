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
