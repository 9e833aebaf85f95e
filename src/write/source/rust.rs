//! Rust constants, for `mod` or `include!`.

use super::{Arrays, Constant, Exported, comment};

pub(in crate::write) fn write(exported: &Exported, symbol: &str) -> String {
    let is_upper_case = !symbol.contains(|c: char| c.is_ascii_lowercase());
    let case_lint = if is_upper_case { "" } else { "non_upper_case_globals, " };
    let declare = |Constant { suffix, dimensions, value }| {
        let about = if suffix.is_empty() { "coefficients" } else { &suffix[1..] }.replace('_', " ");
        let suffix = if is_upper_case { suffix.to_ascii_uppercase() } else { suffix };
        let array = |element, size| format!("[{element}; {size}]");
        let kind = dimensions.iter().rev().fold("f32".to_owned(), array);
        format!(
            "\n/// The {about}.\n#[allow(dead_code, {case_lint}clippy::all)]\n\
             pub const {symbol}{suffix}: {kind} = {value};\n"
        )
    };
    let constants = Arrays { open: '[', close: ']', suffix: "" }.constants(exported);
    comment(exported) + &constants.into_iter().map(declare).collect::<String>()
}
