// Four sums and a maximum, which is all that the search asks of its threads at once.

struct Element {
    sum: vec4<f32>,
    most: u32,
}

fn identity() -> Element {
    return Element();
}

fn combine(a: Element, b: Element) -> Element {
    return Element(a.sum + b.sum, max(a.most, b.most));
}
