//! A call's outputs, checked against its inputs and one another before any work.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use shbake::write::{JobReport, Output, Plan, Replace};

use super::console::Console;
use super::depfile::{self, Rule};
use super::failure::{Failure, Outcome};
use super::input::Input;
use super::ledger::ReportFlags;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct FileFlags {
    /// Write which files were read, for Make or Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,

    /// Replace an image with another kind of file, or a file that no manifest of shbake's lists
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pub reporting: ReportFlags,
}

/// A job's input, and the paths that it writes. `-` is standard output.
pub type PlannedJob<'a> = (&'a Input, Vec<PathBuf>);

pub struct Files {
    pub force: bool,
    depfile: Option<Output>,
    /// The `@` lists, which every output depends on.
    lists: Vec<PathBuf>,
}

impl FileFlags {
    pub fn plan(
        &self,
        jobs: &[PlannedJob<'_>],
        lists: &[PathBuf],
        console: &Console,
    ) -> Outcome<Files> {
        let mut plan = Plan::default();
        lists.iter().for_each(|list| plan.reads(list));
        for (input, _) in jobs {
            input.files().into_iter().for_each(|file| plan.reads(file));
            if matches!(input, Input::Stdin) {
                plan.reads_stdin();
            }
        }
        let outputs =
            jobs.iter().flat_map(|(input, paths)| paths.iter().map(|path| (path, input.name())));
        let own = [(&self.depfile, "--depfile"), (&self.reporting.report, "--report")];
        let own = own.into_iter().filter_map(|(path, flag)| Some((path.as_ref()?, flag.as_ref())));
        let outputs = Vec::from_iter(outputs.chain(own));
        if self.reporting.report.as_ref().is_some_and(|path| path == "-")
            && outputs.iter().filter(|(path, _)| *path == "-").count() > 1
        {
            return Err(Failure::usage(
                "the report and a result would share standard output; give either a file",
            ));
        }
        for (path, job) in outputs.iter().filter(|(path, _)| *path != "-") {
            plan.writes(path, job)?;
        }
        if let Some((_, job)) = outputs.iter().find(|(path, _)| *path == "-") {
            plan.writes_stdout(job)?;
        }
        if self.force && outputs.iter().all(|(path, _)| *path == "-") {
            console.unused("--force", "no output is a file");
        }
        let files = Files { force: self.force, depfile: None, lists: lists.into() };
        let depfile = self.depfile.as_ref().map(|path| files.text(path)).transpose()?;
        let report = self.reporting.output(self.force)?;
        let mut ledger = console.ledger();
        ledger.output = report;
        ledger.report.inputs =
            jobs.iter().map(|(input, _)| JobReport::new(input.name().to_string_lossy())).collect();
        Ok(Files { depfile, ..files })
    }
}

impl Files {
    pub fn text(&self, path: &Path) -> Outcome<Output> {
        self.output(path, Replace::NoImage)
    }

    pub fn binary(&self, path: &Path, replace: Replace) -> Outcome<Output> {
        if path == "-" && io::stdout().is_terminal() {
            return Err(Failure::usage(
                "binary output would garble the terminal; give -o FILE or redirect it",
            ));
        }
        self.output(path, replace)
    }

    fn output(&self, path: &Path, replace: Replace) -> Outcome<Output> {
        if path == "-" {
            return Ok(Output::stdout());
        }
        Ok(Output::prepare(path, if self.force { Replace::Anything } else { replace })?)
    }

    /// A job's rule. Call it before the work, as not every path can be put in one.
    pub fn rule<'a>(
        &self,
        outputs: impl IntoIterator<Item = &'a Output>,
        inputs: &[PathBuf],
    ) -> Outcome<Rule> {
        if self.depfile.is_none() {
            return Ok(Rule::default());
        }
        let targets = Vec::from_iter(outputs.into_iter().filter_map(Output::file));
        depfile::rule(&targets, &[inputs, &self.lists].concat())
    }

    /// Writes the depfile, once every job has succeeded.
    pub fn finish(&self, rules: &[Rule]) -> Outcome {
        Ok(self.depfile.as_ref().map_or(Ok(()), |output| output.write(&rules.concat()))?)
    }
}
