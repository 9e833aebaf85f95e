// The monoid that scans the histogram.

#import common/weight_sum

alias Element = vec2<u32>;

fn identity() -> Element {
    return Element();
}

fn combine(a: Element, b: Element) -> Element {
    return add_weights(a, b);
}
