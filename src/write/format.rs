//! The syntaxes of an export.

use crate::names::named_enum;

named_enum! {
    /// How an export is written. `docs/formats.md` describes each.
    pub enum Format as "a format" {
        /// A table for people to read.
        Table = "table",
        /// The binary `.sh9` file.
        Sh9 = "sh9",
        /// JSON.
        Json = "json",
        /// The syntax of cmgen's `sh.txt`.
        Cmgen = "cmgen",
        /// GLSL constants, and a function from a normal to E/π.
        Glsl = "glsl",
        /// HLSL constants, and a function from a normal to E/π.
        Hlsl = "hlsl",
        /// WGSL constants, and a function from a normal to E/π.
        Wgsl = "wgsl",
        /// A header for C and C++.
        C = "c",
        /// Rust constants.
        Rust = "rust",
        /// A C# class that fills Unity's `SphericalHarmonicsL2`.
        CSharp = "csharp",
    }
}

impl Format {
    /// The format that a file extension stands for. It has no dot, and may be in any case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "sh9" => Self::Sh9,
            "json" => Self::Json,
            "txt" => Self::Cmgen,
            "glsl" => Self::Glsl,
            "hlsl" | "hlsli" | "cginc" => Self::Hlsl,
            "wgsl" => Self::Wgsl,
            "h" | "c" | "hpp" | "cpp" => Self::C,
            "rs" => Self::Rust,
            "cs" => Self::CSharp,
            _ => return None,
        })
    }

    /// The format that a file's name stands for.
    pub fn of_file(path: &std::path::Path) -> crate::Result<Self> {
        let format = path.extension().and_then(|it| Self::from_extension(it.to_str()?));
        let advice = "the extension names no format; use .sh9 or .json, say, or name the format";
        format.ok_or_else(|| crate::Error::invalid(advice).in_file(path))
    }

    /// The usual file extension, without a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Table | Self::Cmgen => "txt",
            Self::C => "h",
            Self::Rust => "rs",
            Self::CSharp => "cs",
            Self::Sh9 | Self::Json | Self::Glsl | Self::Hlsl | Self::Wgsl => self.name(),
        }
    }

    /// Whether the bytes are unfit for a terminal. All other formats are ASCII with LF line ends.
    pub fn is_binary(self) -> bool {
        self == Self::Sh9
    }

    /// Whether this is source code, which has a symbol.
    pub fn is_source(self) -> bool {
        !matches!(self, Self::Table | Self::Sh9 | Self::Json | Self::Cmgen)
    }
}
