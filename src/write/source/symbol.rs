//! The name of an array or class in generated code.

use super::reserved::is_reserved;
use crate::write::Format;
use crate::{Error, Result};

/// Far below any compiler's limit, with room for the longest suffix.
const MAX_LENGTH: usize = 200;

/// Refuses a symbol that would not compile, where mending it would surprise the code that uses it.
pub(in crate::write) fn check(symbol: &str, format: Format) -> Result<()> {
    // Shading languages reserve double underscores, which a last one would make with a suffix.
    let is_identifier = symbol.starts_with(|c: char| !c.is_ascii_digit())
        && symbol.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !symbol.contains("__")
        && !symbol.ends_with('_')
        && symbol.len() <= MAX_LENGTH;
    if !is_identifier {
        return Err(Error::invalid(format!(
            "{symbol:?} cannot be a symbol; use up to {MAX_LENGTH} ASCII letters, digits and single \
             underscores, with no digit first and no underscore last"
        )));
    }
    if is_reserved(symbol, format) {
        return Err(Error::invalid(format!(
            "{symbol:?} is reserved in the {format} format; choose another symbol, such as sh_{symbol}"
        )));
    }
    Ok(())
}

/// A symbol in the language's own style from any text. Its prefix keeps it clear of every keyword.
/// Where more than punctuation is lost, a checksum of the text keeps different names apart.
pub(in crate::write) fn derive(name: &str, format: Format) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut symbol = ["sh"].into_iter().chain(words).collect::<Vec<_>>().join("_");
    if !name.is_ascii() || symbol.len() > MAX_LENGTH {
        symbol.truncate(MAX_LENGTH - "_01234567".len());
        symbol =
            format!("{}_{:08x}", symbol.trim_end_matches('_'), crc32fast::hash(name.as_bytes()));
    }
    let symbol = symbol.as_str();
    match format {
        Format::Rust => symbol.to_ascii_uppercase(),
        Format::CSharp => pascal_case(symbol),
        _ => symbol.to_ascii_lowercase(),
    }
}

pub(in crate::write) fn pascal_case(ascii: &str) -> String {
    ascii.split('_').map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}
