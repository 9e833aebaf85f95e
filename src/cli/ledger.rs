//! `--report` and `--deny-warnings`: what became of each job, kept while the call runs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use shbake::write::{Finding, JobReport, JobStatus, Output, Replace, RunReport};

use super::failure::{Failure, Outcome};

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct ReportFlags {
    /// Write each input's status, outputs, error and warnings as JSON, also after a failure
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,

    /// A warning fails its job, and nothing is written for it
    #[arg(long)]
    pub deny_warnings: bool,
}

impl ReportFlags {
    /// `--report project.toml` is an easy slip, so a file that is not JSON by its name has to be a report.
    pub fn output(&self, force: bool) -> Outcome<Option<Output>> {
        let Some(path) = &self.report else { return Ok(None) };
        if path == "-" {
            return Ok(Some(Output::stdout()));
        }
        let is_json = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let has_content = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if has_content && !(force || is_json || is_free(path)) {
            let advice = "this file is no report; give --report another name, such as report.json";
            return Err(Failure::usage(advice).about(path));
        }
        Ok(Some(Output::prepare(path, if force { Replace::Anything } else { Replace::NoImage })?))
    }
}

#[derive(Default)]
pub struct Ledger {
    pub flags: ReportFlags,
    pub report: RunReport,
    /// Once the report's path is known to be no input and no other output.
    pub output: Option<Output>,
}

impl Ledger {
    /// The place of an input's job. Jobs are listed in the order in which they are first asked for.
    pub fn place_of(&mut self, input: &Path) -> usize {
        let (jobs, name) = (&mut self.report.inputs, input.to_string_lossy());
        jobs.iter().rposition(|job| job.input == name).unwrap_or_else(|| {
            jobs.push(JobReport::new(name));
            jobs.len() - 1
        })
    }

    /// Of a job, or of the whole call.
    pub fn warn(&mut self, job: Option<usize>, warning: Finding) {
        let report = &mut self.report;
        job.map_or(&mut report.warnings, |job| &mut report.inputs[job].warnings).push(warning);
    }

    /// Fails if a job's warnings, or the call's, are denied.
    pub fn approve(&self, job: usize) -> Outcome {
        let warnings = self.report.inputs[job].warnings.iter().chain(&self.report.warnings);
        Ok(Finding::deny(warnings.filter(|_| self.flags.deny_warnings))?)
    }

    pub fn end_job(&mut self, job: usize, failure: Option<&Failure>) {
        let job = &mut self.report.inputs[job];
        job.error = failure.map(Failure::finding);
        job.status = if failure.is_some() { JobStatus::Failed } else { JobStatus::Baked };
        job.outputs.retain(|_| failure.is_none());
    }

    /// A call that failed early still replaces an earlier report, which would otherwise tell of a success.
    pub fn write(&mut self, failure: Option<&Failure>) -> Outcome {
        let Some(path) = &self.flags.report else { return Ok(()) };
        let is_explained = self
            .report
            .inputs
            .iter()
            .any(|job| job.error.is_some() || job.status == JobStatus::Stale);
        let error = failure.filter(|_| !is_explained).map(Failure::finding);
        self.report.error = self.report.error.take().or(error);
        let output = match self.output.take() {
            Some(output) => output,
            None if path != "-" && is_free(path) => Output::prepare(path, Replace::NoImage)?,
            None => return Ok(()),
        };
        Ok(output.write(self.report.to_json().as_bytes())?)
    }
}

/// Whether a path holds nothing, or a report.
fn is_free(path: &Path) -> bool {
    const LONGEST: u64 = 64 << 20;
    let mut bytes = Vec::new();
    let mut read = || File::open(path).and_then(|file| file.take(LONGEST).read_to_end(&mut bytes));
    !path.exists() || path.is_file() && read().is_ok() && RunReport::from_json(&bytes).is_ok()
}
