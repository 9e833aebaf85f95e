//! The jobs that give an IBL's files, and the names of those.

use std::fmt;

use super::array::MadeProbes;
use super::encode::{NamedFiles, Prepacked, TEXTURES};
use super::filter::Cubes;
use super::{Ibl, IblOptions, Part};
use crate::bake::workload::Workload;
use crate::lights::Clamped;
use crate::memory::room_for;
use crate::write::manifest::MANIFEST;
use crate::write::{OutputFolder, Pieces, setup};
use crate::{Adjusted, Baker, Environment, Lighting, Report, Result, Setting, Warning};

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

/// The result of [`Baker::ibl_files`].
#[non_exhaustive]
pub struct IblFiles {
    /// The harmonics and the sun, adjusted, in shbake's own frame.
    pub lighting: Lighting,
    /// What the adjustments chose for each probe.
    pub adjusted: Vec<Adjusted>,
    /// What a clamp did to each.
    pub clamped: Vec<Clamped>,
    /// As in [`Encoded`].
    pub intensity: f32,
    /// Warnings, those of the textures too, and what did the work.
    pub report: Report,
    files: Vec<(String, Pieces)>,
}

impl IblFiles {
    /// Stores them safely.
    pub fn write(self, folder: &OutputFolder) -> Result<()> {
        folder.write_pieces(self.files)
    }

    /// Each file's relative path and its bytes, as in [`Encoded`].
    pub fn into_bytes(self) -> Result<Vec<(String, Vec<u8>)>> {
        joined(self.files)
    }
}

impl fmt::Debug for IblFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files.iter().map(|(name, _)| name)).finish()
    }
}

impl Baker {
    /// The files that [`Self::ibl`] and then [`Self::encode_ibl`] give. The skybox is packed and compressed
    /// while the map is read, so memory follows the size of the files.
    ///
    /// A cube array gives cube arrays, with one intensity and one BRDF table.
    ///
    /// ```
    /// use shbake::ibl::IblOptions;
    /// use shbake::write::OutputFolder;
    /// use shbake::{Baker, Environment, ReadOptions};
    ///
    /// # let scratch = tempfile::tempdir().unwrap();
    /// # let path = scratch.path();
    /// let options = IblOptions::default();
    /// let folder = OutputFolder::prepare(path, &options.file_names("sky"), false)?;
    /// let sky = Environment::open("assets/sun_and_sky.exr", &ReadOptions::default())?;
    /// Baker::default().ibl_files(&sky, &options, "sky")?.write(&folder)?;
    /// assert!(path.join("skybox.ktx2").is_file());
    /// # Ok::<(), shbake::Error>(())
    /// ```
    pub fn ibl_files(
        &self,
        environment: &Environment<'_>,
        options: &IblOptions,
        name: &str,
    ) -> Result<IblFiles> {
        options.check()?;
        let (cubes, count) =
            (Cubes::new(options, &environment.mapping, true), environment.layers.len());
        let workload = cubes.workload(true).times(count as u64);
        if count > 1 {
            let fits = options.check_array(count);
            let has_room = || room_for(workload.held_bytes as usize, Setting::Size);
            fits.and_then(|()| has_room()).map_err(|error| environment.blame(error))?;
        }
        let ((made, named), mut report) = self.run(environment, workload, |run| {
            let mut made = match &run.layers[..] {
                [layer] => {
                    let (ibl, streamed) = cubes.make(run, layer)?;
                    let prepacked = streamed.map(|(sky, intensity)| Prepacked {
                        textures: vec![(Part::Skybox, sky)],
                        intensity,
                    });
                    MadeProbes::of_one(ibl, prepacked)
                }
                _ => options.make_array(run)?,
            };
            let named = made.ibl.encode(run.processor, name, made.prepacked.take())?;
            Ok((made, named))
        })?;
        let MadeProbes { ibl: Ibl { lighting, .. }, adjusted, clamped, .. } = made;
        let NamedFiles { files, intensity, warnings } = named;
        report.warnings.extend(options.warnings().into_iter().chain(warnings));
        Ok(IblFiles { lighting, adjusted, clamped, intensity, report, files })
    }

    /// Packs the textures into their containers. Filament's and Babylon's files start with `name`,
    /// for which cmgen takes the output folder's, and Unity's script is named after it.
    pub fn encode_ibl(&self, ibl: &Ibl, name: &str) -> Result<Encoded> {
        let texels =
            ibl.specular.iter().chain(&ibl.skybox).map(|mip| mip.texels.len() as u64).sum();
        // Only block compression is worth the trip to a GPU.
        let packing = ibl.options.packing();
        let workload =
            Workload::default().making(if packing.has_blocks() { texels } else { 0 }, packing);
        let (NamedFiles { files, intensity, mut warnings }, report) =
            self.process(workload, |on| Ok((ibl.encode(on, name, None)?, Report::of_cpu())))?;
        warnings.extend(report.warnings);
        Ok(Encoded { files: joined(files)?, intensity, warnings })
    }
}

fn joined(files: Vec<(String, Pieces)>) -> Result<Vec<(String, Vec<u8>)>> {
    let join = |(name, pieces): (String, Pieces)| {
        let length = pieces.iter().map(Vec::len).sum();
        room_for(
            length,
            if name.contains("skybox") { Setting::SkyboxSize } else { Setting::Size },
        )?;
        let mut bytes = Vec::with_capacity(length);
        pieces.into_iter().for_each(|piece| bytes.extend(piece));
        Ok((name, bytes))
    };
    files.into_iter().map(join).collect()
}

impl IblOptions {
    /// The paths that [`Baker::encode_ibl`] will give, in its order.
    pub fn file_names(&self, name: &str) -> Vec<String> {
        let parts = TEXTURES.into_iter().chain([Part::Sh]).filter(|&part| self.makes(part));
        let scripts = self.convention.engine().filter(|_| self.has_scene());
        let scripts = scripts.into_iter().flat_map(|engine| setup::names(engine, name));
        let files = parts.flat_map(|part| self.files_of(part, name));
        files.chain(scripts).chain([MANIFEST.into()]).collect()
    }

    /// A line or two on how the engine loads those files. There are none without an engine, or where
    /// only some parts are made.
    pub fn how_to_load(&self, name: &str) -> Option<String> {
        let is_whole =
            self.loadable().parts.iter().all(|&part| part == Part::Sh || self.makes(part));
        self.convention.engine().filter(|_| is_whole)?;
        let steps = self.convention.textures().how_to_load;
        // Word by word, as the user's name may look like a placeholder.
        let fill = |word: &str| {
            let part = TEXTURES.into_iter().find(|part| word.contains(&format!("{{{part}}}")));
            match part {
                Some(part) => {
                    word.replace(&format!("{{{part}}}"), &self.texture_names(part, name).join(", "))
                }
                None => word.replace("{symbol}", &setup::class_name(name)),
            }
        };
        let mut text = Vec::from_iter(steps.split(' ').map(fill)).join(" ");
        if self.light.suns_to_take() > 0 && !self.has_script() && !self.sky_lights_scene() {
            text += "; each of the manifest's suns is a directional light";
        }
        Some(text)
    }

    /// Whether a script or a scene among the files loads the rest, with their intensity and their sun.
    pub fn has_script(&self) -> bool {
        let engine = self.convention.engine().filter(|_| self.has_scene());
        engine.is_some_and(|engine| setup::names(engine, "").next().is_some())
    }

    fn files_of(&self, part: Part, name: &str) -> Vec<String> {
        match part {
            Part::Sh => self.harmonics_files().map(|(file, _)| file.into()).collect(),
            _ => self.texture_names(part, name),
        }
    }
}
