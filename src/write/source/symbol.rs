//! The name of an array or class in generated code.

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
pub(in crate::write) fn derive(name: &str, format: Format) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut symbol = ["sh"].into_iter().chain(words).collect::<Vec<_>>().join("_");
    symbol.truncate(MAX_LENGTH);
    let symbol = symbol.trim_end_matches('_');
    match format {
        Format::Rust => symbol.to_ascii_uppercase(),
        Format::CSharp => pascal_case(symbol),
        _ => symbol.to_ascii_lowercase(),
    }
}

pub(super) fn pascal_case(ascii: &str) -> String {
    ascii.split('_').map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}

fn is_reserved(symbol: &str, format: Format) -> bool {
    let lists: &[&str] = match format {
        Format::C => &[C_FAMILY, CPP],
        Format::CSharp => &[C_FAMILY, CSHARP],
        Format::Rust => &[RUST],
        Format::Glsl | Format::Hlsl => &[C_FAMILY, CPP, SHADERS],
        _ => &[C_FAMILY, CPP, SHADERS, RUST, WGSL],
    };
    // vec3, float4x4 and their kin are listed by their stems.
    let stem = symbol.split(|c: char| c.is_ascii_digit()).next().unwrap_or(symbol);
    let is_shader = lists.contains(&SHADERS);
    let has = |list: &str, word: &str| list.split_ascii_whitespace().any(|listed| listed == word);
    lists.iter().any(|list| has(list, symbol))
        || is_shader && (symbol.starts_with("gl_") || has(SHADER_TYPE_STEMS, stem))
}

const C_FAMILY: &str = "bool break case catch char class const continue default do double else enum
    explicit extern false float for goto if int long namespace new operator private protected public
    return short sizeof static struct switch this throw true try using virtual void volatile while";
const CPP: &str = "alignas alignof and asm auto concept constexpr decltype delete export friend
    inline main mutable noexcept not nullptr or register requires restrict signed template typedef
    typeid typename typeof union unsigned xor";
const CSHARP: &str = "abstract as base byte checked decimal delegate event finally fixed foreach
    implicit in interface internal is lock null object out override params readonly ref sbyte sealed
    stackalloc string typeof uint ulong unchecked unsafe ushort Create Rows UnityEngine";
const RUST: &str = "abstract as async await become box break const continue crate do dyn else enum
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref
    return self Self static struct super trait true try type typeof unsafe unsized use virtual where
    while yield";
/// With the generated function's parameters, which would hide the array.
const SHADERS: &str = "n probe active attribute buffer cast cbuffer centroid coherent common discard
    external filter fixed flat groupshared highp in inout input interface invariant layout line linear
    lowp matrix mediump nointerpolation noperspective out output partition pass patch point precise
    precision readonly resource sample shared smooth snorm string subroutine technique triangle
    uniform unorm varying vector writeonly";
const SHADER_TYPE_STEMS: &str =
    "bool bvec dmat double dvec float half int ivec mat sampler texture uint uvec vec";
const WGSL: &str =
    "alias array compile continuing debugger diagnostic enable extends f32 fallthrough
    finally from get i32 import meta module nil null of package premerge require set std target var
    wgsl with";
