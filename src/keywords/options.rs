//! From keywords to the library's options.

use std::path::Path;

use super::Keywords;
use crate::ibl::IblOptions;
use crate::lights::{Clamp, CutOptions};
use crate::write::{Convention, Engine, Export, Format, MapFormat};
use crate::{
    Adjustments, BakeOptions, ConvertOptions, DeviceOptions, Edits, Error, Layout, ReadOptions,
    Result,
};

impl Keywords {
    /// For [`Baker::new`](crate::Baker::new).
    pub fn device_options(&self) -> Result<DeviceOptions> {
        Ok(DeviceOptions {
            device: self.parsed("device")?.unwrap_or_default(),
            adapter: self.text("adapter")?,
            no_subgroups: self.switch("no-subgroups")?,
            threads: self.count("threads")?,
            time_kernels: false,
        })
    }

    /// For opening the map.
    pub fn read_options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions {
            layout: self.parsed("layout")?,
            color_space: self.parsed("color-space")?,
            decode: self.parsed("decode")?,
            layer: self.text("layer")?,
            bad_texels: self.parsed("bad-texels")?,
            strict: self.switch("strict")?,
            ..ReadOptions::default()
        })
    }

    /// That of the engine, or of the axes, the quantity and the sign.
    pub fn convention(&self) -> Result<Convention> {
        let custom = Convention::custom(
            self.parsed("axes")?.unwrap_or_default(),
            self.parsed("quantity")?.unwrap_or_default(),
            self.switch("condon-shortley")?,
        );
        Ok(self.parsed::<Engine>("for")?.map_or(custom, Convention::from))
    }

    /// One in that convention.
    pub fn export(&self, format: Format) -> Result<Export> {
        Ok(Export::new(format).convention(self.convention()?))
    }

    /// One for each `format`, by default `.sh9`, with the `symbol`.
    pub fn exports(&self) -> Result<Vec<Export>> {
        let (formats, symbol) =
            (self.list("format")?.unwrap_or(vec![Format::Sh9]), self.text("symbol")?);
        if symbol.is_some() && !formats.iter().any(|format| format.is_source()) {
            return Err(
                self.wrong("symbol", "it names source code, and no `format` is any; drop it")
            );
        }
        let named = |export| symbol.iter().fold(export, Export::symbol);
        formats.into_iter().map(|format| self.export(format).map(named)).collect()
    }

    /// For [`Baker::ibl_files`](crate::Baker::ibl_files), checked.
    pub fn ibl_options(&self) -> Result<IblOptions> {
        let options = self.textures()?;
        options.check().map(|()| options)
    }

    /// For [`Baker::lights`](crate::Baker::lights).
    pub fn cut_options(&self) -> Result<CutOptions> {
        let count = self.count("count")?.ok_or_else(|| self.missing("count"))?;
        Ok(CutOptions { count, edits: self.edits()? })
    }

    /// For a conversion to memory or to a path, whose extension is the default `format`.
    pub fn convert_options(&self, path: Option<&Path>) -> Result<(ConvertOptions, MapFormat)> {
        let of_files = ["format", "tone-map"].into_iter().find(|key| self.is_set(key));
        if let (Some(key), None) = (of_files, path) {
            return Err(self.wrong(key, "it is for a file; give an output, or drop it"));
        }
        let is_folder = self.parsed("to")? == Some(Layout::Faces);
        let format = match (self.map_format()?, path) {
            (Some(format), _) => format,
            (None, Some(path)) if !is_folder => MapFormat::of_file(path)?,
            _ => MapFormat::Exr,
        };
        Ok((self.conversion(format)?.ok_or_else(|| self.missing("to"))?, format))
    }

    fn missing(&self, key: &str) -> Error {
        Error::invalid(format!("this job needs {}; add it", self.name_of(key)))
    }

    pub(crate) fn map_format(&self) -> Result<Option<MapFormat>> {
        let is_jpeg = self.text("format")?.is_some_and(|name| name == "jpeg");
        if is_jpeg { Ok(Some(MapFormat::Jpeg)) } else { self.parsed("format") }
    }

    /// `None` without a layout.
    pub(crate) fn conversion(&self, format: MapFormat) -> Result<Option<ConvertOptions>> {
        let Some(layout) = self.parsed("to")?.or(format.is_texture().then_some(Layout::Cube))
        else {
            return Ok(None);
        };
        Ok(Some(ConvertOptions {
            layout,
            size: self.count("size")?,
            vertical: self.switch("vertical")?,
            engine: self.parsed("for")?,
            tone_map: self.parsed("tone-map")?,
            edits: self.edits()?,
        }))
    }

    pub(crate) fn light(&self) -> Result<BakeOptions> {
        let bands = self.count("bands")?.unwrap_or(BakeOptions::default().bands);
        Ok(BakeOptions { bands, edits: self.edits()? })
    }

    pub(crate) fn adjustments(&self) -> Result<Adjustments> {
        let (dering, window) = (self.switch("dering")?, self.parsed("window")?);
        Ok(Adjustments { dering, window, ..Adjustments::default() })
    }

    fn edits(&self) -> Result<Edits> {
        let percentile = self.number("clamp-percentile")?.map(Clamp::Percentile);
        Ok(Edits {
            extract_sun: self.switch("extract-sun")?,
            suns: self.count("suns")?,
            sun_near: self.numbers("sun-near", None)?,
            clamp: self.number("clamp")?.map(Clamp::Luminance).or(percentile),
            rotate: self.numbers("rotate", Some(|yaw| [yaw, 0.0, 0.0]))?.unwrap_or_default(),
            sun_azimuth: self.number("sun-azimuth")?,
            tint: self.numbers("tint", None)?,
            ground: self.numbers("ground", Some(|grey| [grey; 3]))?,
            normalize: self.number("normalize")?,
            exposure: self.number("exposure")?.unwrap_or_default(),
        })
    }

    pub(crate) fn textures(&self) -> Result<IblOptions> {
        let usual = IblOptions::default();
        Ok(IblOptions {
            size: self.count("size")?.unwrap_or(usual.size),
            roughness_curve: self.parsed("roughness-curve")?,
            mips: self.count("mips")?,
            diffuse_size: self.count("diffuse-size")?,
            brdf_size: self.count("brdf-size")?,
            skybox_size: self.count("skybox-size")?,
            skybox_blur: self.number("skybox-blur")?.unwrap_or_default(),
            parts: self.list("only")?,
            container: self.parsed("container")?,
            texel_format: self.parsed("texel-format")?,
            light: self.light()?,
            adjustments: self.adjustments()?,
            convention: self.convention()?,
            ..usual
        })
    }
}
