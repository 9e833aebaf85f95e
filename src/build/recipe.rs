//! A job's keys as the library's options, the names of its outputs, and its run.

use std::path::{Path, PathBuf};

use super::project::ProjectJob;
use crate::ibl::IblOptions;
use crate::keywords::{JobKind, KeyValue, Keywords, wrong_at};
use crate::lights::{CutOptions, TableOptions};
use crate::preview::PreviewOptions;
use crate::write::{
    Convention, Engine, Export, Format, MapFormat, Output, OutputFolder, Replace, write_all,
};
use crate::{
    Adjustments, BakeOptions, Baker, ConvertOptions, Environment, Layout, ReadOptions, Result,
    Warning,
};

/// What is done with one input, for one engine.
pub(super) struct Recipe {
    /// The folder of its engine, where the job has a list of those.
    pub folder: &'static str,
    pub read: ReadOptions,
    /// All that bears on its outputs.
    pub canonical: String,
    light: BakeOptions,
    adjustments: Adjustments,
    convention: Convention,
    product: Product,
}

enum Product {
    Harmonics(Vec<Export>),
    Ibl(Box<IblOptions>),
    Lights(u32, Format),
    Tables(Option<u32>),
    Map(ConvertOptions, MapFormat),
    Preview,
}

/// Where a recipe's run writes.
pub(super) struct Destination<'a> {
    /// The outputs' path without an extension, which for some is a folder.
    pub stem: &'a Path,
    pub files: &'a [PathBuf],
    pub may_replace_any: bool,
}

impl Recipe {
    /// One for each engine. `settings` are the job's, with any of a map's own.
    pub fn all(job: &ProjectJob, settings: &Keywords) -> Result<Vec<Self>> {
        let has_folders = matches!(settings.value("for"), Some(KeyValue::List(_)));
        let engines = match has_folders {
            true => settings.list::<Engine>("for")?.into_iter().flatten().map(Some).collect(),
            false => vec![settings.parsed("for")?],
        };
        let recipe = |engine: Option<Engine>| {
            let mut own = settings.clone();
            if let (Some(engine), Some((_, value))) = (engine, own.values.get_mut("for")) {
                *value = KeyValue::Text(engine.name().into());
            }
            let folder = engine.filter(|_| has_folders).map_or("", Engine::name);
            let recipe = Self::new(job, &own, folder)?;
            recipe.check().map(|()| recipe).map_err(|error| {
                let key = error.settings().find_map(|setting| settings.line_of(&setting.flag()));
                wrong_at(key.unwrap_or(job.line), error.worded(super::as_key))
            })
        };
        engines.into_iter().map(recipe).collect()
    }

    fn new(job: &ProjectJob, keys: &Keywords, folder: &'static str) -> Result<Self> {
        let (light, adjustments) = (keys.light()?, keys.adjustments()?);
        let convention = keys.convention()?;
        let needs = |key: &str| wrong_at(job.line, format_args!("this job needs `{key}`; add it"));
        let product = match job.kind {
            JobKind::Bake => Product::Harmonics(keys.exports()?),
            JobKind::Ibl => Product::Ibl(keys.textures()?.into()),
            JobKind::Lights => Product::Lights(
                keys.count("count")?.ok_or_else(|| needs("count"))?,
                keys.parsed("format")?.unwrap_or(Format::Json),
            ),
            JobKind::Cdf => Product::Tables(keys.count("size")?),
            JobKind::Convert => {
                let format = keys.map_format()?.unwrap_or(MapFormat::Exr);
                Product::Map(keys.conversion(format)?.ok_or_else(|| needs("to"))?, format)
            }
            JobKind::Preview => Product::Preview,
        };
        let (read, canonical) =
            (keys.read_options()?, format!("{};{}", job.kind, keys.canonical()));
        Ok(Self { folder, read, canonical, light, adjustments, convention, product })
    }

    fn check(&self) -> Result<()> {
        let bands = self.light.bands;
        self.light.check().and_then(|()| self.adjustments.check(bands))?;
        match &self.product {
            Product::Harmonics(exports) => exports.iter().try_for_each(|it| it.check(bands)),
            Product::Ibl(options) => options.check(),
            Product::Lights(count, format) => {
                let shape = crate::Shape::new(Layout::Panorama, 2, 1);
                Export::new(*format).lights_to_bytes(&[], shape)?;
                CutOptions::new(*count).check()
            }
            Product::Tables(width) => TableOptions { width: *width, ..Default::default() }.check(),
            Product::Map(options, format) => options.check_format(*format),
            Product::Preview => Ok(()),
        }
    }

    /// What follows the stem in each output's path. `name` is the stem's last part.
    pub fn endings(&self, name: &str) -> Vec<String> {
        let inside = |file: &str| format!("/{file}");
        match &self.product {
            Product::Harmonics(exports) => {
                exports.iter().map(|it| format!(".{}", it.format().extension())).collect()
            }
            Product::Ibl(options) => options.file_names(name).iter().map(|it| inside(it)).collect(),
            Product::Lights(_, format) => vec![format!(".lights.{}", format.extension())],
            Product::Tables(_) => vec![".cdf".into()],
            Product::Map(options, format) if options.layout == Layout::Faces => {
                ConvertOptions::FACE_NAMES.map(|face| inside(&format!("{face}.{format}"))).into()
            }
            Product::Map(_, format) => vec![format!(".{format}")],
            Product::Preview => vec![".png".into()],
        }
    }

    /// Whether a manifest tells which of the files in its way are shbake's.
    pub fn has_manifest(&self) -> bool {
        matches!(self.product, Product::Ibl(_))
    }

    /// `approve` gets the warnings before anything is written.
    pub fn run(
        &self,
        baker: &Baker,
        map: &Environment<'_>,
        to: &Destination<'_>,
        mut approve: impl FnMut(&[Warning]) -> Result<()>,
    ) -> Result<()> {
        let name = &*to.stem.file_name().unwrap_or_default().to_string_lossy();
        let (edits, source) = (self.light.edits, map.shape());
        if let Product::Ibl(options) = &self.product {
            let folder =
                OutputFolder::prepare(to.stem, &options.file_names(name), to.may_replace_any)?;
            let ibl = baker.ibl_files(map, options, name)?;
            return approve(&ibl.report.warnings).and_then(|()| ibl.write(&folder));
        }
        let outputs = to.files.iter().map(|file| Output::prepare(file, Replace::Anything));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        let (report, contents) = match &self.product {
            Product::Map(options, format) => {
                let converted = baker.convert_to_files(map, options, *format, &outputs)?;
                return approve(&converted.report.warnings).and_then(|()| converted.write());
            }
            &Product::Lights(count, format) => {
                let cut = baker.lights(map, &CutOptions { count, edits })?;
                let bytes =
                    Export::new(format).convention(self.convention).cut_to_bytes(&cut, source)?;
                (cut.report, vec![bytes])
            }
            &Product::Tables(width) => {
                let axes = self.convention.axes(source.layout);
                let made = baker.sampling_tables(map, &TableOptions { width, edits, axes })?;
                (made.report, vec![made.tables.to_bytes()])
            }
            product => {
                let mut baked = baker.bake(map, &self.light)?;
                self.adjustments.apply(&mut baked.lighting)?;
                let export = |it: &Export| it.clone().source_name(name).to_bytes(&baked.lighting);
                let contents = match product {
                    Product::Harmonics(exports) => {
                        exports.iter().map(export).collect::<Result<_>>()?
                    }
                    _ => {
                        let options =
                            PreviewOptions { title: name.into(), edits, wording: super::as_key };
                        vec![baker.preview(&baked.lighting, Some(map), &options)?]
                    }
                };
                (baked.report, contents)
            }
        };
        approve(&report.warnings)?;
        write_all(&Vec::from_iter(outputs.iter().zip(contents)))
    }
}
