//! `shbake build`: every job of a project, but for those that are up to date.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::ValueHint;
use shbake::Baker;
use shbake::build::{BuildOptions, Project};
use shbake::write::{JobReport, JobStatus, Output, RunReport};

use super::console::{Console, harmless};
use super::failure::{Failure, Outcome};
use super::flags::DeviceFlags;
use super::ledger::ReportFlags;

#[derive(clap::Args)]
pub struct BuildArgs {
    /// The project's file, or its folder
    #[arg(value_name = "PROJECT", default_value = Project::FILE_NAME, value_hint = ValueHint::AnyPath)]
    project: PathBuf,

    /// Write nothing, list what is stale, and end with status 1 if anything is
    #[arg(long, conflicts_with = "force")]
    check: bool,

    /// Bake everything, and replace any file that is in the way
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    pub reporting: ReportFlags,

    #[command(flatten)]
    device: DeviceFlags,
}

pub fn run(args: &BuildArgs, console: &Console) -> Outcome {
    let project = Project::open(&args.project)?;
    let baker = Baker::new(&project.device_options(&args.device.options(console)))?;
    let mut options = BuildOptions::default();
    (options.check, options.force) = (args.check, args.force);
    options.deny_warnings = args.reporting.deny_warnings;
    options.reserved = args.reporting.report.clone().filter(|path| path != "-");
    let output = args.reporting.output(args.force)?;

    let finished = AtomicUsize::new(0);
    let report = baker.build(&project, &options, |job, count| {
        tell(job, console);
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        console.show_progress(done as f32 / count as f32, format_args!("{done}/{count}"));
    })?;
    console.end_progress();
    let outcome = sum_up(&report, args, console);
    let mut ledger = console.ledger();
    (ledger.report, ledger.output) = (report, output);
    outcome
}

fn tell(job: &JobReport, console: &Console) {
    for warning in &job.warnings {
        console.show_warning(format_args!("{}: {}", job.input, warning.message));
    }
    match (&job.error, job.status) {
        (Some(error), _) => console.error(&error.message),
        (_, JobStatus::Baked) => console.tell(format_args!("baked {}", describe(job))),
        _ => {}
    }
}

fn describe(job: &JobReport) -> String {
    format!("{} to {}: {}", job.input, place_of(job), job.reason.as_deref().unwrap_or_default())
}

/// A job's only output, or what all of them start with.
fn place_of(job: &JobReport) -> String {
    let [first, .., last] = &job.outputs[..] else { return job.outputs.concat() };
    let shared = first.chars().zip(last.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a);
    String::from_iter(shared) + "*"
}

fn sum_up(report: &RunReport, args: &BuildArgs, console: &Console) -> Outcome {
    report.warnings.iter().for_each(|warning| console.show_warning(&warning.message));
    for orphan in &report.orphans {
        console.note(orphan.as_ref(), "no job makes this file any more; it is yours to delete");
    }
    let stale = report.inputs.iter().filter(|job| job.status == JobStatus::Stale);
    let line = |job| harmless(&format!("stale: {}\n", describe(job)));
    if args.reporting.report.as_ref().is_none_or(|path| path != "-") {
        Output::stdout().write(String::from_iter(stale.map(line)).as_bytes())?;
    }
    let [baked, unchanged, stale, failed] =
        [JobStatus::Baked, JobStatus::Unchanged, JobStatus::Stale, JobStatus::Failed]
            .map(|it| report.count(it));
    let done = if args.check { format!("{stale} stale") } else { format!("{baked} baked") };
    let summary = format!("{done}, {unchanged} up to date, {failed} failed");
    if stale + failed > 0 {
        return Err(Failure::jobs(summary));
    }
    console.tell(summary);
    report.error.as_ref().map_or(Ok(()), |error| Err(Failure::jobs(&error.message)))
}
