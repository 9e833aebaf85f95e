//! From the textures as floats to named files and their manifest.

use std::borrow::Cow;

use rayon::prelude::*;

use super::intensity::intensity;
use super::target::{Target, roughnesses};
use super::{Container, Ibl, IblOptions, Mip, Part};
use crate::encode::map::exr::{self, Precision};
use crate::encode::texture::{Packed, Packing, babylon, dds, ktx1, ktx2};
use crate::write::manifest::{FilesEntry, MANIFEST, Manifest, TextureEntry};
use crate::write::{Export, Format};
use crate::{Baker, Error, Result, Warning, WarningKind};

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
        let faces = |folder: String| {
            ["px", "nx", "py", "ny", "pz", "nz"].map(|face| format!("{folder}/{face}.exr"))
        };
        match (Target::of(self), part) {
            (Target::Filament, Part::Sh) => vec!["env.sh9".into(), "sh.txt".into()],
            (_, Part::Sh) => vec!["env.sh9".into()],
            (Target::Filament, Part::Specular) => vec![format!("{name}_ibl.ktx")],
            (Target::Filament, _) => vec![format!("{name}_{part}.ktx")],
            (Target::Babylon, Part::Specular) => vec![format!("{name}.env")],
            (Target::Babylon, _) => vec![format!("{name}_{part}.env")],
            (Target::Container(Container::Exr), Part::Specular) => (0..roughnesses(self).len())
                .flat_map(|mip| faces(format!("{part}_m{mip}")))
                .collect(),
            (Target::Container(Container::Exr), Part::Diffuse | Part::Skybox) => {
                faces(part.to_string()).into()
            }
            (Target::Container(container), _) => vec![format!("{part}.{container}")],
        }
    }
}

/// One texture's files, its entry in the manifest, and what became of its light.
struct Stored {
    part: Part,
    files: Vec<Vec<u8>>,
    entry: TextureEntry,
    warning: Option<Warning>,
}

impl Baker {
    /// Packs the textures into their containers. Filament's and Babylon's files start with `name`,
    /// for which cmgen takes the output folder's.
    pub fn encode_ibl(&self, ibl: &Ibl, name: &str) -> Result<Encoded> {
        self.on_threads(|| ibl.encode(name))
    }
}

impl Ibl {
    fn encode(&self, name: &str) -> Result<Encoded> {
        let intensity = self.intensity()?;
        let parts = TEXTURES.into_par_iter().filter(|&part| self.options.makes(part));
        let stored: Vec<Stored> =
            parts.map(|part| self.store(part, name, intensity)).collect::<Result<_>>()?;

        let mut manifest = Manifest::like_export(&self.export(Format::Json)?)?;
        manifest.intensity = intensity;
        let (mut contents, mut warnings) = (Vec::new(), Vec::new());
        for Stored { part, files, entry, warning } in stored {
            warnings.extend(warning);
            *match part {
                Part::Specular => &mut manifest.specular,
                Part::Diffuse => &mut manifest.diffuse,
                Part::Skybox => &mut manifest.skybox,
                _ => &mut manifest.brdf,
            } = Some(entry);
            contents.extend(files);
        }
        if self.options.makes(Part::Sh) {
            let files = self.options.files_of(Part::Sh, name);
            for (_, format) in files.iter().zip([Format::Sh9, Format::Cmgen]) {
                contents.push(self.export(format)?);
            }
            manifest.sh = Some(FilesEntry { files });
        }
        contents.push(manifest.to_bytes());
        Ok(Encoded {
            files: self.options.file_names(name).into_iter().zip(contents).collect(),
            intensity: intensity as f32,
            warnings,
        })
    }

    fn intensity(&self) -> Result<f64> {
        let parts = [Part::Diffuse, Part::Specular, Part::Skybox];
        let parts = parts.into_iter().filter(|&part| self.options.makes(part));
        let cubes = parts.map(|part| self.mips_of(part)).collect::<Result<Vec<_>>>()?;
        let sharpest = Vec::from_iter(cubes.iter().map(|mips| &mips[0]));
        Ok(match (sharpest.first(), Target::of(&self.options).packing(&self.options)) {
            (Some(lit), Some(packing)) => intensity(lit, &sharpest, packing),
            _ => 1.0,
        })
    }

    fn export(&self, format: Format) -> Result<Vec<u8>> {
        Export::new(format).convention(self.options.convention).to_bytes(&self.lighting)
    }

    /// The fields are public, so their shape is checked before it is relied on.
    fn mips_of(&self, part: Part) -> Result<&[Mip]> {
        let (mips, faces, count) = match part {
            Part::Specular => (self.specular.as_slice(), 6, roughnesses(&self.options).len()),
            Part::Diffuse => (self.diffuse.as_slice(), 6, 1),
            Part::Skybox => (self.skybox.as_slice(), 6, 1),
            _ => (self.brdf.as_slice(), 1, 1),
        };
        let is_whole = |(level, mip): (usize, &Mip)| {
            mip.size.is_power_of_two()
                && mip.size == mips[0].size >> level
                && mip.texels.len() as u128 == faces * u128::from(mip.size).pow(2)
                && mip.texels.as_flattened().iter().all(|value| (0.0..=f32::MAX).contains(value))
        };
        if mips.len() == count && mips.iter().enumerate().all(is_whole) {
            return Ok(mips);
        }
        Err(Error::invalid(format!(
            "the {part} texture has lost its shape, or has a negative or non-finite texel"
        )))
    }

    fn store(&self, part: Part, name: &str, intensity: f64) -> Result<Stored> {
        let (target, mips) = (Target::of(&self.options), self.mips_of(part)?);
        let packing = target.packing(&self.options);
        let packing =
            packing.map(|packing| if part == Part::Brdf { Packing::Rgba16F } else { packing });
        let (files, warning) = match packing {
            Some(packing) => {
                let gain = if part == Part::Brdf { 1.0 } else { 1.0 / intensity };
                // Packing spreads a sun that is too bright. A skybox lights nothing, so it clips.
                let largest = if part == Part::Skybox { packing.largest() } else { f32::MAX };
                let mut mips = Vec::from_iter(mips.iter().map(|mip| mip.scaled(gain, largest)));
                if target == Target::Babylon && part == Part::Skybox {
                    mips = mips[0].with_smaller_mips().into_iter().map(Cow::Owned).collect();
                }
                let packed = Packed::new(&mips, packing);
                let file = self.contain(target, part, &packed, intensity)?;
                (vec![file], warning_for(part, &mips[0], &packed))
            }
            None => {
                let faces = mips.iter().flat_map(|mip| mip.faces().map(|face| (mip.size, face)));
                (
                    faces
                        .map(|(size, face)| exr::encode(size, face, Precision::Float))
                        .collect::<Result<_>>()?,
                    None,
                )
            }
        };
        let roughness = mips.iter().map(|mip| mip.roughness).filter(|_| part == Part::Specular);
        let entry = TextureEntry {
            files: self.options.files_of(part, name),
            size: mips[0].size,
            texel_format: packing.map_or("float", Packing::name).into(),
            roughness: roughness.collect(),
            blur: (part == Part::Skybox).then_some(mips[0].roughness),
        };
        Ok(Stored { part, files, entry, warning })
    }

    fn contain(
        &self,
        target: Target,
        part: Part,
        packed: &Packed,
        intensity: f64,
    ) -> Result<Vec<u8>> {
        // An engine has one intensity for a texture and the harmonics inside it.
        let rows = || {
            self.lighting.check()?;
            let sh = self.lighting.probes[0].sh.with_bands(3)?.scaled_by_band(|_| 1.0 / intensity);
            self.options.convention.coefficients(&sh, self.lighting.source.layout)
        };
        Ok(match target {
            Target::Container(Container::Dds) => dds::write(packed),
            Target::Container(_) => ktx2::write(packed),
            Target::Babylon => babylon::write(packed, &rows()?),
            Target::Filament => {
                let sh: String = rows()?.iter().map(|[r, g, b]| format!("{r} {g} {b}\n")).collect();
                ktx1::write(packed, (part == Part::Specular).then_some(&sh))
            }
        })
    }
}

fn warning_for(part: Part, sharpest: &Mip, packed: &Packed) -> Option<Warning> {
    if packed.change.abs() < NOTABLE_LOSS {
        return None;
    }
    let peak = sharpest.texels.as_flattened().iter().copied().fold(0.0, f32::max);
    let remedy = match peak > packed.packing.largest() {
        true => "use --extract-sun or --clamp",
        false => "use --container ktx2 --texel-format rgba16f",
    };
    let verb = if packed.change < 0.0 { "loses" } else { "gains" };
    let (percent, format) = (100.0 * packed.change.abs(), packed.packing.name());
    let message =
        format!("the {part} texture {verb} {percent:.1}% of its light as {format}; {remedy}");
    Some(Warning::new(WarningKind::LostLight, message))
}
