//! From the textures as floats to named files and their manifest.

use rayon::prelude::*;

use super::filter::StreamedSky;
use super::intensity::{Brightness, intensity};
use super::storage::{Storage, roughnesses};
use super::{Container, Ibl, Mip, Part};
use crate::kernels::Processor;
use crate::kernels::pack::Packing;
use crate::write::manifest::{FilesEntry, MANIFEST, Manifest, TextureEntry};
use crate::write::texture::{Packed, babylon, dds, ktx1, ktx2};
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

/// One texture's files, its entry in the manifest, and what became of its light.
struct StoredTexture {
    files: Vec<(String, Pieces)>,
    entry: TextureEntry,
    warning: Option<Warning>,
}

impl Ibl {
    pub(super) fn encode(
        &self,
        on: Processor<'_>,
        name: &str,
        streamed: Option<StreamedSky>,
    ) -> Result<NamedFiles> {
        self.lighting.check()?;
        let (storage, (mut sky, known)) = (Storage::of(&self.options), streamed.unzip());
        let parts = Vec::from_iter(TEXTURES.into_iter().filter(|&part| self.options.makes(part)));
        let mut held = parts.iter().filter(|&&part| part != Part::Skybox || sky.is_none());
        held.try_for_each(|&part| self.check_shape(part))?;
        let intensity = known
            .unwrap_or_else(|| intensity(&self.brightnesses(), storage.packing(&self.options)));

        let mut manifest = Manifest::new(&self.lighting, self.options.convention, intensity)?;
        let mut named =
            NamedFiles { files: Vec::new(), intensity: intensity as f32, warnings: Vec::new() };
        for part in parts {
            let StoredTexture { files, entry, warning } =
                self.store(on, part, name, intensity, sky.take_if(|_| part == Part::Skybox))?;
            *match part {
                Part::Specular => &mut manifest.specular,
                Part::Diffuse => &mut manifest.diffuse,
                Part::Skybox => &mut manifest.skybox,
                _ => &mut manifest.brdf,
            } = Some(entry);
            named.files.extend(files);
            named.warnings.extend(warning);
        }
        for (file, format) in storage.harmonics_files().filter(|_| self.options.makes(Part::Sh)) {
            let export = Export::new(format).convention(self.options.convention);
            named.files.push((file.into(), vec![export.to_bytes(&self.lighting)?]));
            manifest.sh.get_or_insert(FilesEntry { files: Vec::new() }).files.push(file.into());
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

    fn mips_of(&self, part: Part) -> &[Mip] {
        match part {
            Part::Specular => &self.specular,
            Part::Diffuse => self.diffuse.as_slice(),
            Part::Skybox => self.skybox.as_slice(),
            _ => self.brdf.as_slice(),
        }
    }

    /// The fields are public, so their shape is checked before it is relied on.
    fn check_shape(&self, part: Part) -> Result<()> {
        let (mips, faces) = (self.mips_of(part), if part == Part::Brdf { 1 } else { 6 });
        let count = if part == Part::Specular { roughnesses(&self.options).len() } else { 1 };
        let is_light = |texels: &[[f32; 3]]| {
            texels
                .as_flattened()
                .iter()
                .fold(true, |all, value| all & (0.0..=f32::MAX).contains(value))
        };
        let is_whole = |(level, mip): (usize, &Mip)| {
            mip.size.is_power_of_two()
                && mip.size == mips[0].size >> level
                && mip.texels.len() as u128 == faces * u128::from(mip.size).pow(2)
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
        name: &str,
        intensity: f64,
        streamed: Option<Packed>,
    ) -> Result<StoredTexture> {
        let (storage, mips) = (Storage::of(&self.options), self.mips_of(part));
        let encoding = storage.encoding(&self.options, part, intensity);
        let mut packed = streamed.map_or_else(|| Packed::new(on, mips, encoding), Ok)?;
        if storage == Storage::Babylon && part == Part::Skybox {
            packed = packed.with_smaller_mips(on, encoding)?;
        }
        let (size, largest) =
            (packed.size, (f64::from(encoding.packing.largest()) * intensity) as f32);
        let warning =
            warning_for(part, &packed, || part != Part::Skybox && mips[0].peak() > largest);
        let names = storage.texture_names(&self.options, part, name);
        let files =
            Vec::from_iter(names.into_iter().zip(self.contain(storage, part, packed, intensity)?));
        let roughness = mips.iter().map(|mip| mip.roughness).filter(|_| part == Part::Specular);
        let entry = TextureEntry {
            files: files.iter().map(|(name, _)| name.clone()).collect(),
            size,
            texel_format: encoding.packing.name().into(),
            roughness: roughness.collect(),
            blur: (part == Part::Skybox)
                .then(|| mips.first().map_or(self.options.skybox_blur, |mip| mip.roughness)),
        };
        Ok(StoredTexture { files, entry, warning })
    }

    fn contain(
        &self,
        storage: Storage,
        part: Part,
        packed: Packed,
        intensity: f64,
    ) -> Result<Vec<Pieces>> {
        // An engine has one intensity for a texture and the harmonics inside it.
        let rows = || {
            let sh = self.lighting.probes[0].sh.with_bands(3)?.scaled_by_band(|_| 1.0 / intensity);
            self.options.convention.coefficients(&sh, self.lighting.source.layout)
        };
        Ok(vec![match storage {
            Storage::Container(Container::Exr) => return Ok(packed.into_exr_files()),
            Storage::Container(Container::Dds) => dds::write(packed),
            Storage::Container(_) => ktx2::write(packed),
            Storage::Babylon => babylon::write(packed, &rows()?)?,
            Storage::Filament => {
                let sh: String = rows()?.iter().map(|[r, g, b]| format!("{r} {g} {b}\n")).collect();
                ktx1::write(packed, (part == Part::Specular).then_some(&sh))
            }
        }])
    }
}

fn warning_for(part: Part, packed: &Packed, overflows: impl FnOnce() -> bool) -> Option<Warning> {
    if packed.packing == Packing::Float || packed.change.abs() < NOTABLE_LOSS {
        return None;
    }
    let remedy = match overflows() {
        true => message!(Setting::ExtractSun.set(), " or ", Setting::Clamp.set()),
        false => {
            message!(Setting::Container.to(["ktx2"]), " ", Setting::TexelFormat.to(["rgba16f"]))
        }
    };
    let verb = if packed.change < 0.0 { "loses" } else { "gains" };
    let (percent, format) = (100.0 * packed.change.abs(), packed.packing.name());
    let message =
        message!("the {part} texture {verb} {percent:.1}% of its light as {format}; use ", remedy);
    Some(Warning::new(WarningKind::LostLight, message))
}
