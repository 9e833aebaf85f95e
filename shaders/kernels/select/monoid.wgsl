// The weight and the light of some texels.

#import common/weight_sum

struct Element {
    weight: vec2<u32>,
    light: f32,
}

fn identity() -> Element {
    return Element();
}

fn combine(a: Element, b: Element) -> Element {
    return Element(add_weights(a.weight, b.weight), a.light + b.light);
}
