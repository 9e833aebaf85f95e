// The extremes of some texels' keys, and their light. Least values are held inverted, so that all
// zeros is the identity.

struct Element {
    not_least: u32,
    // Of the key less one, which takes black out of the running.
    not_least_lit: u32,
    most: u32,
    not_brightest: u32,
    light: f32,
}

fn identity() -> Element {
    return Element();
}

fn combine(a: Element, b: Element) -> Element {
    let b_is_brighter = b.most > a.most || (b.most == a.most && b.not_brightest > a.not_brightest);
    return Element(
        max(a.not_least, b.not_least),
        max(a.not_least_lit, b.not_least_lit),
        max(a.most, b.most),
        select(a.not_brightest, b.not_brightest, b_is_brighter),
        a.light + b.light,
    );
}
