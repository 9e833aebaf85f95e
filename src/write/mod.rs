//! Exports: engine conventions and file formats.
//!
//! A [`Convention`] chooses the numbers and a [`Format`] their syntax. An [`Export`] holds both.
//! An [`Output`] puts bytes in a file without risk to what is there.
//!
//! ```
//! use shbake::write::{Engine, Export, Format};
//! use shbake::{Layout, Lighting, Sh, Shape};
//!
//! let sky = Sh::cone_light([0.0, 1.0, 0.0], 90.0, [0.4, 0.6, 1.0], 3)?;
//! let lighting = Lighting::new(sky, Shape::new(Layout::Panorama, 1024, 512));
//! let export = Export::new(Format::Wgsl).convention(Engine::Bevy).symbol("sky");
//! let shader = export.to_bytes(&lighting)?;
//! assert!(String::from_utf8_lossy(&shader).contains("fn sky_diffuse("));
//! # Ok::<(), shbake::Error>(())
//! ```

mod cmgen;
mod exported;
mod format;
pub(crate) mod image;
pub(crate) mod json;
pub(crate) mod manifest;
pub(crate) mod output;
mod probe_set;
mod read_back;
mod report;
pub(crate) mod setup;
mod sh9;
pub(crate) mod shading;
pub(crate) mod source;
pub(crate) mod stored;
mod table;
pub(crate) mod texture;
mod volume;

pub use format::Format;
pub use image::{MapFormat, ToneMap};
pub(crate) use output::{Draft, Pieces, commit_all};
pub use output::{Output, OutputFolder, Plan, Replace, abandon_outputs, write_all};
pub use probe_set::{ProbeInput, ProbeSet};
pub use report::{Finding, JobReport, JobStatus, RunReport};
pub use volume::Volume;

pub use crate::engine::{Axes, Convention, Engine, ExportedLight, Quantity};
use crate::{AppliedEdit, Error, Light, Lighting, Result, Shape};
use exported::{ExportFrame, Exported};

/// A request to write light in one format and one convention.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    format: Format,
    convention: Convention,
    symbol: Option<String>,
    source_name: String,
}

impl Export {
    /// An export in shbake's own convention, or in Unity's for [`Format::CSharp`].
    pub fn new(format: Format) -> Self {
        Self { format, convention: Convention::default(), symbol: None, source_name: String::new() }
    }

    /// Chooses the numbers. An [`Engine`] will do.
    #[must_use]
    pub fn convention(mut self, convention: impl Into<Convention>) -> Self {
        self.convention = convention.into();
        self
    }

    /// Names the array or class of a source format. It must be an identifier of that language.
    #[must_use]
    pub fn symbol(mut self, symbol: impl Into<String>) -> Self {
        self.symbol = Some(symbol.into());
        self
    }

    /// Any text, such as a file's stem, to make a symbol from where none is given.
    #[must_use]
    pub fn source_name(mut self, name: impl Into<String>) -> Self {
        self.source_name = name.into();
        self
    }

    /// The syntax.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The symbol of a source format: the one given, or the one made from the source's name.
    pub fn effective_symbol(&self) -> String {
        let derived = || source::symbol::derive(&self.source_name, self.format);
        self.symbol.clone().unwrap_or_else(derived)
    }

    /// Checks that the request can work for this many bands, so that a wrong call is known before a
    /// map is decoded. Its errors are [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
    pub fn check(&self, bands: usize) -> Result<()> {
        self.effective_convention().check(bands)?;
        if self.format == Format::CSharp {
            source::csharp::check(self.effective_convention())?;
        }
        match &self.symbol {
            Some(symbol) if self.format.is_source() => source::symbol::check(symbol, self.format),
            _ => Ok(()),
        }
    }

    /// The whole file.
    pub fn to_bytes(&self, lighting: &Lighting) -> Result<Vec<u8>> {
        lighting.check()?;
        self.check(lighting.bands())?;
        let exported = &Exported::new(lighting, self.effective_convention())?;
        let symbol = &self.effective_symbol();
        let text = match self.format {
            Format::Sh9 => return sh9::write(exported),
            Format::Table => table::lighting(exported),
            Format::Json => json::lighting(exported),
            Format::Cmgen => cmgen::write(exported),
            Format::Glsl => source::shader::write(exported, symbol, &source::shader::GLSL),
            Format::Hlsl => source::shader::write(exported, symbol, &source::shader::HLSL),
            Format::Wgsl => source::shader::write(exported, symbol, &source::shader::WGSL),
            Format::C => source::c::write(exported, symbol),
            Format::Rust => source::rust::write(exported, symbol),
            Format::CSharp => source::csharp::write(exported, symbol),
        };
        Ok(text.into_bytes())
    }

    /// A list of directional lights from a map of this shape, as JSON or as a table.
    pub fn lights_to_bytes(&self, lights: &[Light], source: Shape) -> Result<Vec<u8>> {
        self.list_to_bytes(lights, &[], source)
    }

    /// The same for a median cut: the suns that it took out, its lights, and its edits.
    pub fn cut_to_bytes(&self, cut: &crate::lights::Lights, source: Shape) -> Result<Vec<u8>> {
        self.list_to_bytes(&[&cut.record.suns[..], &cut.lights].concat(), &cut.record.steps, source)
    }

    fn list_to_bytes(
        &self,
        lights: &[Light],
        edits: &[AppliedEdit],
        source: Shape,
    ) -> Result<Vec<u8>> {
        let write = match self.format {
            Format::Json => json::lights,
            Format::Table => |context, lights: &_, _: &_| table::lights(context, lights),
            other => {
                return Err(Error::invalid(format!(
                    "a list of lights cannot be written as {other}; choose json or table"
                )));
            }
        };
        let context = ExportFrame { convention: self.convention, source };
        let lights = lights.iter().map(|light| context.light(light)).collect::<Result<Vec<_>>>()?;
        Ok(write(context, &lights, edits).into_bytes())
    }

    /// A `SphericalHarmonicsL2` has one meaning, so C# needs no convention spelled out.
    fn effective_convention(&self) -> Convention {
        if self.format == Format::CSharp && self.convention == Convention::default() {
            return Engine::Unity.into();
        }
        self.convention
    }
}
