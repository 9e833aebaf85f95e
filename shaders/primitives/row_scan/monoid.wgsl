// The caller's monoid, made to forget what came before the start of a row.

#import <row_monoid> // Its Element, identity and combine, each with `row_` before its name

struct Element {
    value: row_Element,
    starts_row: u32,
}

fn identity() -> Element {
    return Element(row_identity(), 0u);
}

fn combine(a: Element, b: Element) -> Element {
    var result = b;
    if b.starts_row == 0u {
        result = Element(row_combine(a.value, b.value), a.starts_row);
    }
    return result;
}
