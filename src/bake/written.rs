//! Jobs that go from a map to the disk in one call, with the care that the command takes.

use std::path::{Path, PathBuf};

use super::ibl::IblOptions;
use crate::write::{MapFormat, Output, OutputFolder, Plan, Replace};
use crate::{Baker, ConvertOptions, Environment, Layout, Light, Report, Result};

/// What a job has put on the disk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// Every file.
    pub files: Vec<PathBuf>,
    /// Those that were taken out, in shbake's frame.
    pub suns: Vec<Light>,
    /// As [`IblOptions::how_to_load`].
    pub how_to_load: Option<String>,
    /// Warnings, and what did the work.
    pub report: Report,
}

impl Baker {
    /// [`Self::ibl_files`] into a folder. With `force`, other people's files are replaced too.
    pub fn ibl_to_folder(
        &self,
        map: &Environment<'_>,
        options: &IblOptions,
        folder: &Path,
        force: bool,
    ) -> Result<Written> {
        options.check()?;
        let name = OutputFolder::name_of(folder);
        let names = options.file_names(&name);
        refuse_inputs(map, &OutputFolder::touched(folder, &names))?;
        let prepared = OutputFolder::prepare(folder, &names, force)?;
        let ibl = self.ibl_files(map, options, &name)?;
        let written = Written {
            files: names.iter().map(|name| folder.join(name)).collect(),
            suns: ibl.lighting.probes[0].suns().collect(),
            how_to_load: options.how_to_load(&name),
            report: ibl.report.clone(),
        };
        ibl.write(&prepared).map(|()| written)
    }

    /// [`Self::convert_to_files`] to a file, or for faces to a folder. With `force`, any image is replaced.
    pub fn convert_to_path(
        &self,
        map: &Environment<'_>,
        options: &ConvertOptions,
        format: MapFormat,
        path: &Path,
        force: bool,
    ) -> Result<Written> {
        let files = match options.layout {
            Layout::Faces => ConvertOptions::faces_in(path, format),
            _ => vec![path.into()],
        };
        refuse_inputs(map, &files)?;
        let replace = if force { Replace::Anything } else { format.replaces() };
        let outputs = files.iter().map(|file| Output::prepare(file, replace));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;
        let converted = self.convert_to_files(map, options, format, &outputs)?;
        let (suns, report) = (converted.record.suns.clone(), converted.report.clone());
        converted.write().map(|()| Written { files, suns, how_to_load: None, report })
    }
}

fn refuse_inputs(map: &Environment<'_>, outputs: &[PathBuf]) -> Result<()> {
    let mut plan = Plan::default();
    map.files().iter().for_each(|file| plan.reads(file));
    outputs.iter().try_for_each(|file| plan.writes(file, "this job"))
}
