//! Baked light, with the keywords that its exports follow.

use std::path::PathBuf;

use pyo3::prelude::*;
use shbake::keywords::{JobKind, Keywords, Spelling};
use shbake::write::{Export, Format, Output, Replace};

use crate::errors::{Remarks, exception, of_warnings, raised};

#[pyclass(frozen)]
pub struct Lighting {
    pub lighting: shbake::Lighting,
    pub keywords: Keywords,
}

#[pymethods]
impl Lighting {
    #[staticmethod]
    fn load(bytes: &[u8], keywords: &str) -> PyResult<(Self, Remarks)> {
        let keywords =
            Keywords::from_json(JobKind::Bake, keywords, Spelling::Python).map_err(raised)?;
        let (lighting, warnings) = keywords.restore(bytes).map_err(raised)?;
        Ok((Self { lighting, keywords }, of_warnings(&warnings)))
    }

    fn export(&self, format: &str, symbol: Option<&str>, name: &str) -> PyResult<Vec<u8>> {
        let export = format.parse().and_then(|format| self.keywords.export(format));
        let export = export.map_err(raised)?.source_name(name);
        if symbol.is_some() && !export.format().is_source() {
            let cause = format!("`symbol` names source code, and {format} is none; drop it");
            return Err(exception("invalid-argument", cause));
        }
        let export = symbol.into_iter().fold(export, |export, symbol| export.symbol(symbol));
        export.to_bytes(&self.lighting).map_err(raised)
    }

    /// In shbake's own convention, which loses nothing.
    fn stored(&self) -> PyResult<Vec<u8>> {
        Export::new(Format::Sh9).to_bytes(&self.lighting).map_err(raised)
    }

    #[staticmethod]
    fn format_of(path: PathBuf) -> PyResult<&'static str> {
        Ok(Format::of_file(&path).map_err(raised)?.name())
    }

    #[staticmethod]
    fn write(path: PathBuf, bytes: &[u8], is_preview: bool, force: bool) -> PyResult<()> {
        let own = if is_preview { Replace::Preview } else { Replace::NoImage };
        let output = Output::prepare(path, if force { Replace::Anything } else { own });
        output.and_then(|output| output.write(bytes)).map_err(raised)
    }

    fn irradiance(&self, normals: Vec<[f32; 3]>, index: usize) -> PyResult<Vec<[f32; 3]>> {
        let missing = || exception("invalid-argument", format!("there is no probe {index}"));
        let probe = self.lighting.probes.get(index).ok_or_else(missing)?;
        let layout = self.lighting.source_of(probe).layout;
        let axes = self.keywords.convention().map_err(raised)?.axes(layout).inverse();
        Ok(normals.into_iter().map(|normal| probe.irradiance(axes.apply(normal)).into()).collect())
    }
}
