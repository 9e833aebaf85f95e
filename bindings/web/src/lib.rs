//! The WebAssembly of the npm package. `js/` has its signatures, types and docs.
//!
//! It is built three times, so that a browser loads no more than a job needs: plain, with `textures`,
//! and with the decoders of `formats` too.

mod outcome;
#[cfg(feature = "textures")]
mod textures;

use std::cell::RefCell;

use js_sys::Function;
use serde_json::json;
use shbake::keywords::{JobKind, Keywords, Spelling};
use shbake::write::{Format, Replace};
use shbake::{Baker, Cancellation, Environment, Lighting, Pixels, Result};
use wasm_bindgen::prelude::*;

use outcome::{Outcome, thrown};

thread_local! {
    /// A baker's listener has to be `Send`, and JavaScript's functions are not.
    static PROGRESS: RefCell<Option<Function>> = const { RefCell::new(None) };
}

/// One call's map and keywords.
#[wasm_bindgen]
pub struct Job {
    files: Vec<(String, Vec<u8>)>,
    pixels: Option<([u32; 2], Vec<f32>)>,
    keywords: Keywords,
    spelling: Spelling,
    baker: Baker,
}

#[wasm_bindgen]
impl Job {
    /// `progress` gets the share that is done, and returns true to cancel.
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, json: &str, spelling: &str, progress: Function) -> Result<Job, JsValue> {
        let spelling = spelling.parse().unwrap_or(Spelling::JavaScript);
        let keywords = kind.parse().and_then(|kind| Keywords::from_json(kind, json, spelling));
        let keywords = keywords.map_err(thrown(spelling))?;
        let baker = keywords.device_options().and_then(|mut device| {
            device.threads = None;
            Baker::new(&device)
        });
        PROGRESS.set(Some(progress));
        let cancellation = Cancellation::default();
        let baker = baker.map_err(thrown(spelling))?.cancelled_by(&cancellation);
        let baker = baker.on_progress(move |share| {
            let answer = PROGRESS
                .with_borrow(Clone::clone)
                .map(|it| it.call1(&JsValue::NULL, &share.into()));
            if !matches!(answer, Some(Ok(stop)) if stop.is_falsy()) {
                cancellation.cancel();
            }
        });
        Ok(Self { files: Vec::new(), pixels: None, keywords, spelling, baker })
    }

    pub fn add_file(&mut self, name: String, bytes: Vec<u8>) {
        self.files.push((name, bytes));
    }

    pub fn set_pixels(&mut self, width: u32, height: u32, samples: Vec<f32>) {
        self.pixels = Some(([width, height], samples));
    }

    pub fn bake(&self, name: &str) -> Result<Outcome, JsValue> {
        let bake = || match &self.files[..] {
            [(file, bytes)] if Lighting::is_stored(bytes) => {
                let (lighting, warnings) = self
                    .keywords
                    .restore(bytes)
                    .map_err(|error| if file.is_empty() { error } else { error.in_file(file) })?;
                self.lit(&lighting, name, Outcome::warning(&warnings, self.spelling))
            }
            _ => {
                let baked = self.keywords.bake(&self.baker, &self.open()?)?;
                self.lit(&baked.lighting, name, Outcome::of(&baked.report, self.spelling))
            }
        };
        bake().map_err(thrown(self.spelling))
    }

    /// Needs no map.
    pub fn plan(&self, name: &str) -> Result<Outcome, JsValue> {
        let options = self.keywords.ibl_options().map_err(thrown(self.spelling))?;
        let plan =
            json!({"names": options.file_names(name), "howToLoad": options.how_to_load(name)});
        Ok(Outcome::warning(&[], self.spelling).with(plan))
    }
}

impl Job {
    fn open(&self) -> Result<Environment<'_>> {
        let options = self.keywords.read_options()?;
        let Some(([width, height], samples)) = &self.pixels else {
            return Environment::from_files(&self.files, &options);
        };
        let has_alpha = samples.len() as u64 / 4 == u64::from(*width) * u64::from(*height);
        let pixels = if has_alpha { Pixels::rgba_f32 } else { Pixels::rgb_f32 };
        Environment::from_pixels(pixels(*width, *height, samples), &options)
    }

    /// Adds the JSON export, and a file for each format.
    fn lit(&self, lighting: &Lighting, name: &str, mut outcome: Outcome) -> Result<Outcome> {
        for export in self.keywords.exports()? {
            outcome.add(export.format().name(), &export.source_name(name).to_bytes(lighting)?);
        }
        let document = self.keywords.export(Format::Json)?.to_bytes(lighting)?;
        Ok(outcome.with(serde_json::from_slice(&document).unwrap_or_default()))
    }
}

/// Each flag of a command, and whether it is a switch, as JSON.
#[wasm_bindgen]
pub fn flags(kind: &str) -> Result<String, JsValue> {
    let kind: JobKind = kind.parse().map_err(thrown(Spelling::Flag))?;
    let flags = kind.keywords(Spelling::Toml).into_iter().map(|it| (Keywords::is_switch(&it), it));
    Ok(json!(Vec::from_iter(flags)).to_string())
}

/// The format that a file's name stands for.
#[wasm_bindgen]
pub fn format_of(file: &str) -> Result<String, JsValue> {
    Ok(Format::of_file(file.as_ref()).map_err(thrown(Spelling::Flag))?.name().into())
}

/// The usual extension of a format.
#[wasm_bindgen]
pub fn extension_of(format: &str) -> Result<String, JsValue> {
    Ok(format.parse::<Format>().map_err(thrown(Spelling::Flag))?.extension().into())
}

/// The six of these images that are a cube's faces.
#[wasm_bindgen]
pub fn faces_among(images: Vec<String>, spelling: &str) -> Result<Vec<String>, JsValue> {
    let faces = Environment::faces_among(&images);
    let faces = faces.map_err(thrown(spelling.parse().unwrap_or(Spelling::JavaScript)))?;
    Ok(faces.iter().map(|face| face.to_string_lossy().into()).collect())
}

/// From a file's name and its first bytes.
#[wasm_bindgen]
pub fn is_image(file: &str, start: &[u8]) -> bool {
    Replace::image_format(file.as_ref(), start).is_some()
}
