// The radiance that texels have in common: of each channel, the value between theirs that is nearest to 0.
// An element is RGB times a weight, and that weight.

alias Element = vec4<f32>;

fn identity() -> Element {
    return Element();
}

fn combine(a: Element, b: Element) -> Element {
    if a.w == 0.0 || b.w == 0.0 {
        return a + b;
    }
    let first = a.rgb / a.w;
    let second = b.rgb / b.w;
    return vec4(min(max(vec3(0.0), min(first, second)), max(first, second)), 1.0);
}
