//! The steps that the commands share which make something of one map's texels.

use std::path::{Path, PathBuf};

use clap::ValueHint;
use shbake::lights::Clamped;
use shbake::write::Output;
use shbake::{Baker, EditRecord, Edits, Environment, Report};

use super::console::Console;
use super::failure::Outcome;
use super::files::{FileFlags, Files};
use super::flags::{DeviceFlags, EditFlags, ReadFlags, note_clamp};
use super::input::Paths;

#[derive(clap::Args)]
pub struct MapArgs {
    /// An image, a folder of six faces, six face files, or - for standard input
    #[arg(value_name = "INPUT", required = true, value_hint = ValueHint::AnyPath, help_heading = None)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    edits: EditFlags,

    #[command(flatten)]
    read: ReadFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

/// An opened map, with outputs that were found safe to write.
pub struct MapJob<'a> {
    args: &'a MapArgs,
    pub console: &'a Console,
    pub name: &'a Path,
    pub baker: Baker,
    pub map: Environment<'static>,
    pub edits: Edits,
    pub outputs: Vec<Output>,
}

impl MapArgs {
    /// Checks the call and its `targets`, each of which `prepare` makes an output of, and runs `work`.
    /// `verb` is what the command does, for a message.
    pub fn run(
        &self,
        verb: &str,
        (flags, targets): (&FileFlags, &[PathBuf]),
        prepare: impl Fn(&Files, &Path) -> Outcome<Output>,
        console: &Console,
        work: impl FnOnce(&MapJob<'_>) -> Outcome,
    ) -> Outcome {
        let (paths, read, edits) =
            (Paths::expand(&self.inputs)?, self.read.options(), self.edits.edits());
        let input = paths.single(&read, &format!("{verb} one at a time"))?;
        edits.check()?;
        let files = flags.plan(&[(&input, targets.into())], &paths.lists, console)?;
        let rule = console.job(input.name(), |console| {
            let outputs =
                targets.iter().map(|path| prepare(&files, path)).collect::<Outcome<Vec<_>>>()?;
            let (baker, map) = (self.device.baker(console)?, input.open_map(&read)?);
            let (rule, name) = (files.rule(&outputs, map.files())?, input.name());
            let job = MapJob { args: self, console, name, baker, map, edits, outputs };
            input.named(work(&job)).map(|()| rule)
        })?;
        files.finish(&[rule])
    }
}

impl MapJob<'_> {
    /// Says what a job has to tell, and fails if that is to keep it from writing.
    pub fn report(
        &self,
        report: &Report,
        record: &EditRecord,
        clamped: Option<Clamped>,
    ) -> Outcome {
        self.console.end_progress();
        self.args.device.report(self.name, report, self.console);
        self.args.edits.note_missing_suns(record.suns.len(), self.name, self.console);
        note_clamp(clamped.as_slice(), self.name, self.console);
        self.console.approve(&self.outputs)
    }
}
