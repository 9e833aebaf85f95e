// What is found out about some texels' light while they are packed. `src/kernels/pack/tally.rs` has the meanings.

struct Element {
    light: vec3<f32>,
    debt: f32,
    kept: vec3<f32>,
    peak: u32,
    stored: vec3<f32>,
    cost: f32,
}

fn identity() -> Element {
    return Element();
}

fn combine(a: Element, b: Element) -> Element {
    return Element(a.light + b.light, a.debt + b.debt, a.kept + b.kept, max(a.peak, b.peak), a.stored + b.stored, 0.0);
}
