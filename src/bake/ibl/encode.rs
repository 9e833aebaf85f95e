//! From the textures as floats to named files and their manifest.

use rayon::prelude::*;

use super::intensity::{Brightness, intensity};
use super::{Ibl, Mip, Part, RoughnessCurve};
use crate::bake::pass::Pass;
use crate::engine::Storage;
use crate::kernels::Processor;
use crate::kernels::pack::Packing;
use crate::kernels::resample::Plans;
use crate::sphere::Mapping;
use crate::texels::FloatTexels;
use crate::write::manifest::{FilesEntry, MANIFEST, Manifest, TextureEntry};
use crate::write::setup::{self, Scene};
use crate::write::texture::{Packed, atlas, babylon, dds, ktx1, ktx2};
use crate::write::{Export, Pieces};
use crate::{Error, Result, Setting, Warning, WarningKind, message};

pub(super) const TEXTURES: [Part; 4] = [Part::Specular, Part::Diffuse, Part::Skybox, Part::Brdf];

/// A smaller change than this gets no warning.
const NOTABLE_LOSS: f64 = 0.01;

pub(super) struct NamedFiles {
    pub files: Vec<(String, Pieces)>,
    pub intensity: f32,
    pub warnings: Vec<Warning>,
}

/// Textures that were packed as they were made, and the intensity of all.
pub(super) struct Prepacked {
    pub textures: Vec<(Part, Packed)>,
    pub intensity: f64,
}

/// The contents of one texture's files, and what became of its light.
struct StoredTexture {
    contents: Vec<Pieces>,
    size: u32,
    texel_format: &'static str,
    /// As in [`Packed`].
    change: f64,
}

impl Ibl {
    pub(super) fn encode(
        &self,
        on: Processor<'_>,
        name: &str,
        prepacked: Option<Prepacked>,
    ) -> Result<NamedFiles> {
        self.lighting.check()?;
        let (options, known) = (&self.options, prepacked.as_ref().map(|it| it.intensity));
        let mut ready = prepacked.map_or(Vec::new(), |it| it.textures);
        let parts = Vec::from_iter(TEXTURES.into_iter().filter(|&part| options.makes(part)));
        let mut held = parts.iter().filter(|&&part| ready.iter().all(|(own, _)| *own != part));
        held.try_for_each(|&part| self.check_shape(part))?;
        let intensity = known.unwrap_or_else(|| intensity(&self.brightnesses(), options.largest()));

        let mut manifest = Manifest::new(&self.lighting, options.convention, intensity)?;
        let mut named =
            NamedFiles { files: Vec::new(), intensity: intensity as f32, warnings: Vec::new() };
        for part in parts {
            let names = options.texture_names(part, name);
            if names.is_empty() {
                continue;
            }
            let stored = match (options.storage(), part) {
                (Storage::PlayCanvas, Part::Specular) => self.atlas(on, intensity)?,
                _ => {
                    let packed = ready.extract_if(.., |(own, _)| *own == part).next();
                    self.store(on, part, intensity, packed.map(|(_, packed)| packed))?
                }
            };
            *manifest.texture(part) = Some(self.entry(part, names.clone(), &stored));
            named.warnings.extend(self.warning_for(part, &stored, intensity));
            named.files.extend(names.into_iter().zip(stored.contents));
        }
        if options.makes(Part::Sh) {
            manifest.add_coefficients(&self.lighting, options.convention)?;
            for (file, format) in options.harmonics_files() {
                let export = Export::new(format).convention(options.convention);
                named.files.push((file.into(), vec![export.to_bytes(&self.lighting)?]));
                manifest.sh.get_or_insert_default().files.push(file.into());
            }
        }
        if let Some(engine) = options.convention.engine().filter(|_| options.has_scene()) {
            let suns = self.lighting.probes[0].suns();
            let suns = suns.map(|sun| options.convention.light(&sun, self.lighting.source.layout));
            let (rows, suns) = (&self.stored_rows(intensity)?, &Vec::from_iter(suns));
            let scene = Scene { name, manifest: &manifest, rows, suns };
            let scripts = setup::files(engine, &scene);
            let files = Vec::from_iter(scripts.iter().map(|(name, _)| name.clone()));
            manifest.setup = (!files.is_empty()).then_some(FilesEntry { files });
            named.files.extend(scripts.into_iter().map(|(name, text)| (name, vec![text.into()])));
        }
        named.files.push((MANIFEST.into(), vec![manifest.to_bytes()]));
        Ok(named)
    }

    /// Of each cube's sharpest mip, with the one first that shows the general level best.
    pub(super) fn brightnesses(&self) -> Vec<Brightness> {
        let parts = [Part::Diffuse, Part::Specular, Part::Skybox]
            .into_iter()
            .filter(|&part| self.options.makes(part));
        parts.filter_map(|part| self.mips_of(part).first()).map(Brightness::of).collect()
    }

    pub(super) fn mips_of(&self, part: Part) -> &[Mip] {
        match part {
            Part::Specular => &self.specular,
            Part::Diffuse => self.diffuse.as_slice(),
            Part::Skybox => self.skybox.as_slice(),
            _ => self.brdf.as_slice(),
        }
    }

    /// The fields are public, so their shape is checked before it is relied on.
    fn check_shape(&self, part: Part) -> Result<()> {
        let (mips, options) = (self.mips_of(part), &self.options);
        let halvings = Vec::from_iter(options.specular_mips().into_iter().map(|(size, _)| size));
        let count = if part == Part::Specular { halvings.len() } else { 1 };
        let is_light = |texels: &[[f32; 3]]| {
            texels
                .as_flattened()
                .iter()
                .fold(true, |all, value| all & (0.0..=f32::MAX).contains(value))
        };
        let is_whole = |(level, mip): (usize, &Mip)| {
            let (count, square) = (mip.texels.len() as u128, u128::from(mip.size).pow(2));
            let has_shape = match part {
                Part::Skybox if options.storage().is_panorama() => {
                    mip.size > 0 && 2 * count == square
                }
                Part::Brdf => mip.size.is_power_of_two() && count == square,
                _ => mip.size.is_power_of_two() && count == 6 * square,
            };
            has_shape
                && mip.size == mips[0].size / (halvings[0] / halvings[level])
                && mip.texels.par_chunks(1 << 16).all(is_light)
        };
        if mips.len() == count && mips.iter().enumerate().all(is_whole) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the {part} texture has lost its shape, or has a negative or non-finite texel"
        )))
    }

    fn store(
        &self,
        on: Processor<'_>,
        part: Part,
        intensity: f64,
        streamed: Option<Packed>,
    ) -> Result<StoredTexture> {
        let (options, encoding) = (&self.options, self.options.encoding(part, intensity));
        let mut packed =
            streamed.map_or_else(|| Packed::new(on, self.mips_of(part), encoding), Ok)?;
        if options.convention.textures().needs_every_mip
            && matches!(part, Part::Skybox | Part::Diffuse)
        {
            packed = packed.with_smaller_mips(on, encoding)?;
        }
        let (size, texel_format, change) = (packed.size, packed.packing.name(), packed.change);
        let contents = match options.storage() {
            Storage::ExrFaces | Storage::ExrPanorama => packed.into_exr_files(),
            Storage::RadiancePanorama => vec![packed.into_radiance_file()],
            Storage::PngFaces => {
                babylon::images(packed)?.into_iter().map(|png| vec![png]).collect()
            }
            Storage::Ktx2 => vec![ktx2::write(packed, "")],
            Storage::Dds => vec![dds::write(packed, "")],
            Storage::PlayCanvas => vec![ktx1::write(packed)],
            Storage::Filament => {
                let rows = self.stored_rows(intensity)?;
                vec![ktx1::write_as_cmgen(packed, (part == Part::Specular).then_some(&rows))]
            }
            Storage::Babylon => {
                let diffuse = (part == Part::Specular)
                    .then(|| Packed::new(on, self.diffuse.as_slice(), encoding));
                vec![babylon::write(packed, diffuse.transpose()?, &self.stored_rows(intensity)?)?]
            }
        };
        Ok(StoredTexture { contents, size, texel_format, change })
    }

    fn atlas(&self, on: Processor<'_>, intensity: f64) -> Result<StoredTexture> {
        let plans = Plans::default();
        let by_area = |cube: &Mip, turn, image| {
            let (texels, source) =
                (FloatTexels::new(&cube.texels, cube.size), Mapping::cube(cube.size));
            Pass::alone(on, &plans, &texels, &source, turn).floats_by_area(image, Setting::Size)
        };
        let diffuse = self.diffuse.as_ref().expect("its shape was checked");
        let (png, change) = atlas::write(&self.specular, diffuse, 1.0 / intensity, by_area)?;
        Ok(StoredTexture {
            contents: vec![vec![png]],
            size: atlas::SIZE,
            texel_format: atlas::TEXEL_FORMAT,
            change,
        })
    }

    /// Three bands of the harmonics, for an engine that has one intensity for them and its textures.
    fn stored_rows(&self, intensity: f64) -> Result<Vec<[f32; 3]>> {
        let sh = self.lighting.probes[0].sh.with_bands(3)?.scaled_by_band(|_| 1.0 / intensity);
        self.options.convention.coefficients(&sh, self.lighting.source.layout)
    }

    fn entry(&self, part: Part, files: Vec<String>, stored: &StoredTexture) -> TextureEntry {
        let (options, mips, is_specular) =
            (&self.options, self.mips_of(part), part == Part::Specular);
        let usual = options.convention.engine().map_or(RoughnessCurve::Linear, RoughnessCurve::Of);
        let is_panorama = options.storage().is_panorama();
        TextureEntry {
            files,
            size: stored.size,
            texel_format: stored.texel_format.into(),
            layout: is_panorama.then(|| options.storage().layout().name().into()),
            roughness_curve: is_specular
                .then(|| options.roughness_curve.unwrap_or(usual).name().into()),
            roughness: mips.iter().map(|mip| mip.roughness).filter(|_| is_specular).collect(),
            blur: (part == Part::Skybox)
                .then(|| mips.first().map_or(options.skybox_blur, |mip| mip.roughness)),
        }
    }

    fn warning_for(&self, part: Part, stored: &StoredTexture, intensity: f64) -> Option<Warning> {
        let StoredTexture { change, texel_format, .. } = *stored;
        if self.options.packing() == Packing::Float || change.abs() < NOTABLE_LOSS {
            return None;
        }
        let largest = (f64::from(self.options.largest()) * intensity) as f32;
        let lights = part != Part::Skybox || self.options.sky_lights_scene();
        let overflows =
            lights && self.mips_of(part).first().is_some_and(|mip| mip.peak() > largest);
        let finer = crate::engine::TexelFormat::Rgba16F;
        let has_finer = self
            .options
            .convention
            .textures()
            .loads
            .iter()
            .any(|it| it.texel_formats.contains(&finer));
        let remedy = match (overflows, self.options.edits().suns_to_take() > 0) {
            (true, false) => {
                message!("; use ", Setting::ExtractSun.set(), " or ", Setting::Clamp.set())
            }
            (true, true) => message!("; use ", Setting::Clamp.set()),
            _ if has_finer => message!("; use ", Setting::TexelFormat.to([finer])),
            _ => message!(),
        };
        let (verb, percent) = (if change < 0.0 { "loses" } else { "gains" }, 100.0 * change.abs());
        let message = message!(
            "the {part} texture {verb} {percent:.1}% of its light as {texel_format}",
            remedy
        );
        Some(Warning::new(WarningKind::LostLight, message))
    }
}
