//! The structs of the jobs that give more than harmonics. They grow as the other options do.

use std::ffi::c_void;

use super::arguments::{Growable, Text, growable, items};
use super::bake::as_path;
use super::options::{ShbakeOptions, ShbakePixels};
use crate::ibl::IblOptions;
use crate::write::{Convention, MapFormat};
use crate::{ConvertOptions, Environment, Error, Layout, ReadOptions, Result};

/// A map. Set one of `path`, `bytes` and `pixels`.
#[repr(C)]
pub struct ShbakeMap {
    /// sizeof(ShbakeMap)
    pub size: usize,
    /// An image, or a folder of six faces.
    pub path: Text,
    /// The content of an image file.
    pub bytes: *const c_void,
    /// The number of those bytes.
    pub length: usize,
    /// Texels in memory.
    pub pixels: *const ShbakePixels,
}

/// The files of image-based lighting, as the flags of `shbake ibl` choose them.
#[repr(C)]
pub struct ShbakeIblOptions {
    /// sizeof(ShbakeIblOptions)
    pub size: usize,
    /// The folder to write to. Without one, the result holds the files' bytes.
    pub out_dir: Text,
    /// Without `out_dir`, the name of the folder that the files are for. The default is "sky".
    pub name: Text,
    /// Such as "linear" or "glossy".
    pub roughness_curve: Text,
    /// Such as "rgba16f" or "bc6h".
    pub texel_format: Text,
    /// "ktx2", "dds" or "exr".
    pub container: Text,
    /// The parts to make, such as "specular,sh".
    pub only: Text,
    /// The flag `size`. The default is 256.
    pub specular_size: u32,
    /// The number of specular mips.
    pub mips: u32,
    /// The default is 32.
    pub diffuse_size: u32,
    /// The default is 128.
    pub brdf_size: u32,
    /// The default is as fine as the map, up to 2048.
    pub skybox_size: u32,
    /// A roughness from 0 to 1.
    pub skybox_blur: f32,
    /// Not 0 to replace files that no manifest of shbake's lists.
    pub force: usize,
}

/// A map's new layout, as the flags of `shbake convert` choose it.
#[repr(C)]
pub struct ShbakeConvertOptions {
    /// sizeof(ShbakeConvertOptions)
    pub size: usize,
    /// "panorama", "faces", "cross", "strip" or "octahedral". DDS and KTX2 need none.
    pub to: Text,
    /// The file to write, or for faces the folder. Without one, the result holds the texels.
    pub output: Text,
    /// Such as "exr" or "png". The default is that of the extension, and for faces "exr".
    pub format: Text,
    /// For PNG and JPEG: "shoulder", "reinhard" or "clip".
    pub tone_map: Text,
    /// Turns the map so that this engine shows it as it shows the input.
    pub engine: Text,
    /// The flag `size`: the width of a panorama or of one face.
    pub width: u32,
    /// Not 0 for a cross of 3:4 or a strip of 1:6.
    pub vertical: u32,
    /// Not 0 to replace an image that shbake did not write.
    pub force: usize,
}

impl Growable for ShbakeMap {}
impl Growable for ShbakeIblOptions {}
impl Growable for ShbakeConvertOptions {}

fn given(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}

impl ShbakeMap {
    /// # Safety
    /// Its pointers follow the header's rules.
    pub(super) unsafe fn open(&self, options: &ReadOptions) -> Result<Environment<'_>> {
        // SAFETY: the caller's promise.
        unsafe {
            match (self.path.bytes().is_some(), !self.bytes.is_null(), !self.pixels.is_null()) {
                (true, false, false) => Environment::open(as_path(&self.path)?, options),
                (false, true, false) => {
                    let bytes = items(self.bytes.cast::<u8>(), self.length, "bytes")?;
                    Environment::from_bytes(bytes, options)
                }
                (false, false, true) => {
                    Environment::from_pixels(growable(self.pixels, "pixels")?.pixels()?, options)
                }
                _ => {
                    Err(Error::invalid("`map` takes one of `path`, `bytes` and `pixels`; set one"))
                }
            }
        }
    }
}

impl ShbakeIblOptions {
    pub(super) fn ibl(
        &self,
        options: &ShbakeOptions,
        convention: Convention,
    ) -> Result<IblOptions> {
        let parts =
            self.only.get("only")?.map(|it| it.split(',').map(|it| it.trim().parse()).collect());
        let usual = IblOptions::default();
        Ok(IblOptions {
            size: given(self.specular_size).unwrap_or(usual.size),
            roughness_curve: self.roughness_curve.parse("roughness_curve")?,
            mips: given(self.mips),
            diffuse_size: given(self.diffuse_size),
            brdf_size: given(self.brdf_size),
            skybox_size: given(self.skybox_size),
            skybox_blur: self.skybox_blur,
            parts: parts.transpose()?,
            light: options.bake()?,
            adjustments: options.adjustments()?,
            convention,
            container: self.container.parse("container")?,
            texel_format: self.texel_format.parse("texel_format")?,
            ..usual
        })
    }
}

impl ShbakeConvertOptions {
    pub(super) fn convert(&self, options: &ShbakeOptions) -> Result<(ConvertOptions, MapFormat)> {
        let is_for_a_file = self.format.bytes().or(self.tone_map.bytes()).is_some();
        if is_for_a_file && self.output.bytes().is_none() {
            return Err(Error::invalid("`format` and `tone_map` are for a file; set `output` too"));
        }
        let to = self.to.parse("to")?;
        let format = match self.format.parse("format")? {
            Some(format) => format,
            None if self.output.bytes().is_none() || to == Some(Layout::Faces) => MapFormat::Exr,
            None => MapFormat::of_file(as_path(&self.output)?)?,
        };
        let layout = to.or(format.is_texture().then_some(Layout::Cube));
        let options = ConvertOptions {
            layout: layout.ok_or_else(|| Error::invalid("`to` is NULL; name a layout"))?,
            size: given(self.width),
            vertical: self.vertical != 0,
            engine: self.engine.parse("engine")?,
            tone_map: self.tone_map.parse("tone_map")?,
            edits: options.bake()?.edits,
        };
        Ok((options, format))
    }
}
