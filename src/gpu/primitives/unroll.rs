//! WGSL cannot ask for a loop to be unrolled. Drivers leave large loops rolled, and all that naga
//! has bounded, and an array that such a loop indexes then moves from registers to memory.

/// Writes out each `for (var i = 0u; i < BOUND; i++)` whose bound is one of these constants. Such a
/// loop has no `break` or `continue` of its own.
pub(crate) fn unroll(source: &str, bounds: &[(&str, u32)]) -> String {
    let (mut unrolled, mut rest) = (String::new(), source);
    while let Some((before, after)) = rest.split_once("for (var ") {
        unrolled += before;
        let counter = after.split(' ').next().unwrap_or_default();
        let opened = bounds.iter().find_map(|&(bound, count)| {
            let head = format!("{counter} = 0u; {counter} < {bound}; {counter}++) {{");
            Some((after.strip_prefix(&head)?, count))
        });
        let Some((opened, count)) = opened else {
            unrolled += "for (var ";
            rest = after;
            continue;
        };
        let body;
        (body, rest) = opened.split_at(block_length(opened));
        let body = unroll(body, bounds);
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
fn only_loops_with_the_given_bounds_are_written_out() {
    let source = "for (var i = 0u; i < N; i++) { for (var j = 0u; j < M; j++) { if a { f(); } } } \
                  for (var k = 0u; k < K; k++) { g(); }";
    let inner = "{ const j = 0u; if a { f(); } }";
    assert_eq!(
        unroll(source, &[("N", 2), ("M", 1)]),
        format!(
            "{{ const i = 0u; {inner} }}{{ const i = 1u; {inner} }} \
             for (var k = 0u; k < K; k++) {{ g(); }}"
        )
    );
}
