// Sums of weights need 64 bits: the low word, then the high one.

fn add_weights(a: vec2<u32>, b: vec2<u32>) -> vec2<u32> {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}
