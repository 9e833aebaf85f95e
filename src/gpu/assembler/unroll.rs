//! WGSL cannot ask for a loop to be unrolled. Drivers leave large loops rolled, and all that naga
//! has bounded, and an array that such a loop indexes then moves from registers to memory.

/// Writes out each `for (var i = 0u; i < BOUND; i++) {` that follows `#unroll`. Such a loop has no
/// `break` or `continue` of its own, and its bound is a literal or has a `value`.
pub(super) fn unroll<'a>(source: &str, value: &dyn Fn(&str) -> &'a str) -> String {
    let (mut unrolled, mut rest) = (String::new(), source);
    while let Some((before, after)) = rest.split_once("#unroll") {
        let (head, opened) = after.split_once('{').expect("a loop follows #unroll");
        let ["for", "(var", counter, "=", "0u;", _, "<", bound, _] =
            head.split_whitespace().collect::<Vec<_>>()[..]
        else {
            panic!("this loop cannot be unrolled: {head}");
        };
        let number = |text: &str| text.strip_suffix('u')?.parse::<u32>().ok();
        let bound = bound.trim_end_matches(';');
        let count = number(bound).or_else(|| number(value(bound))).expect("a bound is a u32");
        let body;
        (body, rest) = opened.split_at(block_length(opened));
        let body = unroll(body, value);
        unrolled += before;
        unrolled.extend((0..count).map(|step| format!("{{ const {counter} = {step}u;{body}")));
    }
    unrolled + rest
}

/// The length of the text up to and with the brace that closes an open block.
fn block_length(text: &str) -> usize {
    let mut depth = 1;
    let closes = |byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().position(closes).expect("the crate's WGSL closes its blocks") + 1
}

#[test]
fn only_marked_loops_are_written_out() {
    let source = "#unroll\nfor (var i = 0u; i < N; i++) { #unroll\nfor (var j = 0u; j < 1u; j++) { \
                  if a { f(); } } } for (var k = 0u; k < N; k++) { g(); }";
    let inner = "{ const j = 0u; if a { f(); } }";
    assert_eq!(
        unroll(source, &|_| "2u"),
        format!(
            "{{ const i = 0u; {inner} }}{{ const i = 1u; {inner} }} \
             for (var k = 0u; k < N; k++) {{ g(); }}"
        )
    );
}
