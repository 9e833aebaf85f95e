//! A header for C99 and C++.

use super::{Arrays, Constant, Exported, comment};

pub(in crate::write) fn write(exported: &Exported, symbol: &str) -> String {
    let declare = |Constant { suffix, dimensions, value }| {
        let dimensions: String = dimensions.iter().map(|size| format!("[{size}]")).collect();
        format!("static const float {symbol}{suffix}{dimensions} = {value};\n")
    };
    let constants = Arrays { open: '{', close: '}', suffix: "f" }.constants(exported);
    let body: String = constants.into_iter().map(declare).collect();
    let guard = format!("SHBAKE_{symbol}_H");
    format!("{}\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n", comment(exported))
}
