// What the library generates for a device, written out for the shader that stands alone.

alias Element = array<f32, 27>;

const COMMUTATIVE = true;
const SLOT_COUNT = 64u;

fn identity() -> Element {
    var zeros: Element;
    return zeros;
}

fn combine(a: Element, b: Element) -> Element {
    var sum = a;
    for (var i = 0u; i < 27u; i++) {
        sum[i] += b[i];
    }
    return sum;
}
