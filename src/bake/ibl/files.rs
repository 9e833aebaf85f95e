//! From the textures as floats to named files and their manifest.

use rayon::prelude::*;

use super::intensity::intensity;
use super::storage::{Storage, roughnesses};
use super::{Container, Ibl, IblOptions, Mip, Part};
use crate::sphere::cube::FACE_FILE_NAMES;
use crate::write::Export;
use crate::write::image::exr::{self, Precision};
use crate::write::manifest::{FilesEntry, MANIFEST, Manifest, TextureEntry};
use crate::write::texture::{Excess, Packed, Packing, babylon, dds, ktx1, ktx2, peak};
use crate::{Baker, Cancellation, Error, Result, Setting, Warning, WarningKind, message};

const TEXTURES: [Part; 4] = [Part::Specular, Part::Diffuse, Part::Skybox, Part::Brdf];

/// A smaller change than this gets no warning.
const NOTABLE_LOSS: f64 = 0.01;

/// The result of [`Baker::encode_ibl`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Encoded {
    /// Each file's relative path and its bytes. [`OutputFolder`](crate::write::OutputFolder)
    /// writes them safely. The manifest is the last.
    pub files: Vec<(String, Vec<u8>)>,
    /// The power of two that every texture but the BRDF table is to be multiplied by, as in the
    /// manifest. It is 1 unless the map is too bright or too dim for the texel format.
    pub intensity: f32,
    /// One for each texture that could not hold all of its light.
    pub warnings: Vec<Warning>,
}

impl IblOptions {
    /// The paths that [`Baker::encode_ibl`] will give, in its order.
    pub fn file_names(&self, name: &str) -> Vec<String> {
        let parts = TEXTURES.into_iter().chain([Part::Sh]).filter(|&part| self.makes(part));
        parts.flat_map(|part| self.files_of(part, name)).chain([MANIFEST.into()]).collect()
    }

    fn files_of(&self, part: Part, name: &str) -> Vec<String> {
        let storage = Storage::of(self);
        match (storage, part) {
            (_, Part::Sh) => storage.harmonics_files().map(|(file, _)| file.into()).collect(),
            (Storage::Container(Container::Exr), _) => {
                let mips = if part == Part::Specular { roughnesses(self).len() } else { 1 };
                let faces = if part == Part::Brdf { 1 } else { 6 };
                (0..mips)
                    .flat_map(|mip| (0..faces).map(move |face| exr_name(part, mip, face)))
                    .collect()
            }
            _ => vec![storage.texture_name(part, name)],
        }
    }
}

fn exr_name(part: Part, mip: usize, face: usize) -> String {
    match part {
        Part::Brdf => format!("{part}.exr"),
        Part::Specular => format!("{part}_m{mip}/{}.exr", FACE_FILE_NAMES[face]),
        _ => format!("{part}/{}.exr", FACE_FILE_NAMES[face]),
    }
}

/// One texture's files, its entry in the manifest, and what became of its light.
struct StoredTexture {
    part: Part,
    files: Vec<(String, Vec<u8>)>,
    entry: TextureEntry,
    warning: Option<Warning>,
}

impl Baker {
    /// Packs the textures into their containers. Filament's and Babylon's files start with `name`,
    /// for which cmgen takes the output folder's.
    pub fn encode_ibl(&self, ibl: &Ibl, name: &str) -> Result<Encoded> {
        self.on_threads(|| ibl.encode(name, &self.cancellation))
    }
}

impl Ibl {
    fn encode(&self, name: &str, cancellation: &Cancellation) -> Result<Encoded> {
        self.lighting.check()?;
        let intensity = self.intensity()?;
        let parts = TEXTURES.into_par_iter().filter(|&part| self.options.makes(part));
        let stored: Vec<StoredTexture> = parts
            .map(|part| self.store(part, name, intensity, cancellation))
            .collect::<Result<_>>()?;

        let mut manifest = Manifest::new(&self.lighting, self.options.convention, intensity)?;
        let mut encoded =
            Encoded { files: Vec::new(), intensity: intensity as f32, warnings: Vec::new() };
        for StoredTexture { part, files, entry, warning } in stored {
            *match part {
                Part::Specular => &mut manifest.specular,
                Part::Diffuse => &mut manifest.diffuse,
                Part::Skybox => &mut manifest.skybox,
                _ => &mut manifest.brdf,
            } = Some(entry);
            encoded.files.extend(files);
            encoded.warnings.extend(warning);
        }
        for (file, format) in
            Storage::of(&self.options).harmonics_files().filter(|_| self.options.makes(Part::Sh))
        {
            let export = Export::new(format).convention(self.options.convention);
            encoded.files.push((file.into(), export.to_bytes(&self.lighting)?));
            manifest.sh.get_or_insert(FilesEntry { files: Vec::new() }).files.push(file.into());
        }
        encoded.files.push((MANIFEST.into(), manifest.to_bytes()));
        Ok(encoded)
    }

    fn intensity(&self) -> Result<f64> {
        let parts = [Part::Diffuse, Part::Specular, Part::Skybox];
        let parts = parts.into_iter().filter(|&part| self.options.makes(part));
        let cubes = parts.map(|part| self.mips_of(part)).collect::<Result<Vec<_>>>()?;
        let sharpest = Vec::from_iter(cubes.iter().map(|mips| &mips[0]));
        Ok(match (sharpest.first(), Storage::of(&self.options).packing(&self.options)) {
            (Some(lit), Some(packing)) => intensity(lit, &sharpest, packing),
            _ => 1.0,
        })
    }

    /// The fields are public, so their shape is checked before it is relied on.
    fn mips_of(&self, part: Part) -> Result<&[Mip]> {
        let (mips, faces, count) = match part {
            Part::Specular => (self.specular.as_slice(), 6, roughnesses(&self.options).len()),
            Part::Diffuse => (self.diffuse.as_slice(), 6, 1),
            Part::Skybox => (self.skybox.as_slice(), 6, 1),
            _ => (self.brdf.as_slice(), 1, 1),
        };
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
            return Ok(mips);
        }
        Err(Error::invalid(format!(
            "the {part} texture has lost its shape, or has a negative or non-finite texel"
        )))
    }

    fn store(
        &self,
        part: Part,
        name: &str,
        intensity: f64,
        cancellation: &Cancellation,
    ) -> Result<StoredTexture> {
        let (storage, mips) = (Storage::of(&self.options), self.mips_of(part)?);
        let packing = storage.packing(&self.options);
        let packing =
            packing.map(|packing| if part == Part::Brdf { Packing::Rgba16F } else { packing });
        let (files, warning) = match packing {
            Some(packing) => {
                let gain = if part == Part::Brdf { 1.0 } else { 1.0 / intensity };
                let excess = if part == Part::Skybox { Excess::Clipped } else { Excess::Spread };
                let packed = if storage == Storage::Babylon && part == Part::Skybox {
                    let mips = mips[0].scaled(gain, packing.largest()).with_smaller_mips();
                    Packed::new(&mips, 1.0, packing, excess, cancellation)?
                } else {
                    Packed::new(mips, gain, packing, excess, cancellation)?
                };
                let overflows = excess == Excess::Spread
                    && f64::from(peak(&mips[0].texels)) * gain > packing.largest().into();
                let warning = warning_for(part, &packed, overflows);
                (
                    vec![(
                        storage.texture_name(part, name),
                        self.contain(storage, part, packed, intensity)?,
                    )],
                    warning,
                )
            }
            None => {
                let mut files = Vec::new();
                for (level, mip) in mips.iter().enumerate() {
                    for (face, texels) in mip.faces().enumerate() {
                        cancellation.check()?;
                        files.push((
                            exr_name(part, level, face),
                            exr::encode(mip.size, texels, Precision::Float)?,
                        ));
                    }
                }
                (files, None)
            }
        };
        let roughness = mips.iter().map(|mip| mip.roughness).filter(|_| part == Part::Specular);
        let entry = TextureEntry {
            files: files.iter().map(|(name, _)| name.clone()).collect(),
            size: mips[0].size,
            texel_format: packing.map_or("float", Packing::name).into(),
            roughness: roughness.collect(),
            blur: (part == Part::Skybox).then_some(mips[0].roughness),
        };
        Ok(StoredTexture { part, files, entry, warning })
    }

    fn contain(
        &self,
        storage: Storage,
        part: Part,
        packed: Packed,
        intensity: f64,
    ) -> Result<Vec<u8>> {
        // An engine has one intensity for a texture and the harmonics inside it.
        let rows = || {
            let sh = self.lighting.probes[0].sh.with_bands(3)?.scaled_by_band(|_| 1.0 / intensity);
            self.options.convention.coefficients(&sh, self.lighting.source.layout)
        };
        Ok(match storage {
            Storage::Container(Container::Dds) => dds::write(&packed),
            Storage::Container(_) => ktx2::write(packed),
            Storage::Babylon => babylon::write(&packed, &rows()?),
            Storage::Filament => {
                let sh: String = rows()?.iter().map(|[r, g, b]| format!("{r} {g} {b}\n")).collect();
                ktx1::write(&packed, (part == Part::Specular).then_some(&sh))
            }
        })
    }
}

fn warning_for(part: Part, packed: &Packed, overflows: bool) -> Option<Warning> {
    if packed.change.abs() < NOTABLE_LOSS {
        return None;
    }
    let remedy = match overflows {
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
