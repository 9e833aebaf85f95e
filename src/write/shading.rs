//! The include that shades with the files of `ibl`. It is written once, in a plain kind of WGSL whose every
//! declaration has a type, and the other languages follow from that line by line.

use crate::names::named_enum;

named_enum! {
    /// A language that the shading include comes in.
    pub enum ShadingLanguage as "a shading language" {
        /// From 330 and from ES 3.0 up.
        Glsl = "glsl",
        /// For any shader model.
        Hlsl = "hlsl",
        /// For WebGPU and wgpu.
        Wgsl = "wgsl",
    }
}

const WGSL: &str = include_str!("../../shading/shbake_ibl.wgsl");

impl ShadingLanguage {
    /// Functions that light a surface with the textures, the harmonics and the sun of `ibl`.
    /// `docs/shading.md` shows how to call them.
    ///
    /// ```
    /// assert!(shbake::ibl::ShadingLanguage::Hlsl.include().contains("float3 shbake_ibl_shade("));
    /// ```
    pub fn include(self) -> String {
        let vector = match self {
            Self::Wgsl => return WGSL.into(),
            Self::Glsl => "vec",
            Self::Hlsl => "float",
        };
        let text = String::from_iter(WGSL.lines().map(|line| with_types_first(line) + "\n"));
        text.replace("vec2f", &format!("{vector}2"))
            .replace("vec3f", &format!("{vector}3"))
            .replace("f32", "float")
    }
}

fn with_types_first(line: &str) -> String {
    let function =
        line.strip_prefix("fn ").and_then(|head| head.strip_suffix(" {")?.split_once(") -> "));
    if let Some(((name, parameters), result)) =
        function.and_then(|(head, result)| Some((head.split_once('(')?, result)))
    {
        let parameters = parameters.replace(": array<vec3f, 9>", "[9]: vec3f");
        return format!(
            "{result} {name}({}) {{",
            Vec::from_iter(parameters.split(", ").map(type_first)).join(", ")
        );
    }
    let variable = ["let ", "var "].into_iter().find_map(|word| line.split_once(word));
    match variable
        .filter(|_| !line.trim_start().starts_with("//"))
        .and_then(|(start, rest)| Some((start, rest.split_once(" = ")?)))
    {
        Some((start, (declaration, value))) => {
            format!("{start}{} = {value}", type_first(declaration))
        }
        None => line.into(),
    }
}

fn type_first(declaration: &str) -> String {
    let (name, kind) = declaration.split_once(": ").expect("every declaration has a type");
    format!("{kind} {name}")
}
