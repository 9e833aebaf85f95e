//! `manifest.json`: what the files of an `ibl` folder are.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::exported::Exported;
use super::stored::{StoredProbe, StoredShape};
use super::{Convention, json};
use crate::engine::Part;
use crate::{Error, ErrorKind, Lighting, Result, Setting, message};

pub(crate) const MANIFEST: &str = "manifest.json";

const VERSION: u32 = 1;

/// Far more than that of any cube array, so that some other program's large file is not read whole.
const LONGEST: u64 = 64 << 20;

#[derive(Deserialize, Serialize)]
pub(crate) struct Manifest {
    version: u32,
    pub convention: String,
    pub axes: String,
    pub source: StoredShape,
    /// Of an array, in every texture but the BRDF table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cubes: Option<usize>,
    /// What every texture but the BRDF table is to be multiplied by.
    #[serde(default = "one")]
    pub intensity: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specular: Option<TextureEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffuse: Option<TextureEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skybox: Option<TextureEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brdf: Option<TextureEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sh: Option<FilesEntry>,
    /// Scripts and scenes that load the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<FilesEntry>,
    /// The suns, the edits, the coefficients and what those mean, as a bake's JSON has them.
    #[serde(flatten)]
    light: Map<String, Value>,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct TextureEntry {
    pub files: Vec<String>,
    pub size: u32,
    pub texel_format: String,
    /// Where it is no cube.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roughness_curve: Option<String>,
    /// Of each mip of the specular cubemap.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roughness: Vec<f32>,
    /// Of the skybox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blur: Option<f32>,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct FilesEntry {
    pub files: Vec<String>,
}

fn one() -> f64 {
    1.0
}

impl Manifest {
    /// One that lists no files yet.
    pub fn new(lighting: &Lighting, convention: Convention, intensity: f64) -> Result<Self> {
        let exported = Exported::new(lighting, convention)?;
        let (frame, of_probe) = (exported.context, |probe| json::suns_and_edits(&exported, probe));
        let light = match &exported.probes[..] {
            [probe] => of_probe(probe),
            probes => Map::from_iter([("probes".into(), probes.iter().map(of_probe).collect())]),
        };
        Ok(Self {
            version: VERSION,
            convention: convention.name().into(),
            axes: frame.axes().to_string(),
            source: StoredShape::new(lighting.source),
            cubes: Some(lighting.probes.len()).filter(|&count| count > 1),
            intensity,
            specular: None,
            diffuse: None,
            skybox: None,
            brdf: None,
            sh: None,
            setup: None,
            light,
        })
    }

    pub fn add_coefficients(&mut self, lighting: &Lighting, convention: Convention) -> Result<()> {
        if let Value::Object(document) = json::document(&Exported::new(lighting, convention)?, true)
        {
            self.light.shift_remove("probes");
            let known = json::short(&self);
            self.light.extend(document.into_iter().filter(|(key, _)| known.get(key).is_none()));
        }
        Ok(())
    }

    pub fn probe(&self, cube: usize) -> Result<StoredProbe> {
        let probe = match self.light.get("probes") {
            Some(probes) => StoredProbe::deserialize(&probes[cube]),
            None => StoredProbe::deserialize(&self.light),
        };
        probe.map_err(damaged)
    }

    pub fn texture(&mut self, part: Part) -> &mut Option<TextureEntry> {
        match part {
            Part::Specular => &mut self.specular,
            Part::Diffuse => &mut self.diffuse,
            Part::Skybox => &mut self.skybox,
            _ => &mut self.brdf,
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            let file = File::open(path).map_err(Error::reading)?;
            file.take(LONGEST).read_to_end(&mut bytes).map_err(Error::reading)?;
            Self::parse(&bytes)
        };
        read().map_err(|error| error.in_file(path))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let json: Value = serde_json::from_slice(bytes).map_err(|error| match error.is_eof() {
            true => damaged("it is cut short"),
            false => damaged(error),
        })?;
        match json["version"].as_u64() {
            Some(later) if later > VERSION.into() && json["convention"].is_string() => {
                let message =
                    format!("the manifest is of version {later}; upgrade shbake to read it");
                Err(Error::new(ErrorKind::Unsupported, message))
            }
            _ => match serde_json::from_value::<Self>(json).map_err(damaged)? {
                manifest if manifest.files().next().is_none() => Err(damaged("it lists no files")),
                manifest => Ok(manifest),
            },
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &String> {
        let textures = [&self.specular, &self.diffuse, &self.skybox, &self.brdf];
        let textures = textures.into_iter().flatten().flat_map(|entry| &entry.files);
        textures.chain(self.sh.iter().chain(&self.setup).flat_map(|entry| &entry.files))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        json::text(&json::short(self)).into_bytes()
    }
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Corrupt,
        message!(
            "this is not what `shbake ibl` wrote ({cause}); bake the folder again with ",
            Setting::Force.set()
        ),
    )
}
