//! Bakes a whole project, as its `shbake.toml` describes it, and skips what is unchanged.
//!
//! ```
//! # let folder = tempfile::tempdir().unwrap();
//! # std::fs::copy("assets/sun_and_sky.exr", folder.path().join("noon.exr")).unwrap();
//! # let path = folder.path().join("shbake.toml");
//! # std::fs::write(&path, "[[job]]\ninputs = ['*.exr']").unwrap();
//! use shbake::write::JobStatus;
//!
//! assert_eq!(shbake::build::build(&path)?.count(JobStatus::Baked), 1);
//! assert_eq!(shbake::build::build(&path)?.count(JobStatus::Unchanged), 1);
//! # Ok::<(), shbake::Error>(())
//! ```

mod digest;
mod inputs;
mod keys;
mod project;
mod recipe;
mod run;
mod settings;
mod signature;
mod stamps;
mod state;
mod tasks;

use std::path::{Path, PathBuf};

pub use self::project::Project;
use self::run::Builder;
use crate::write::{JobReport, RunReport};
use crate::{Baker, DeviceOptions, Error, ErrorKind, Result, Setting};

/// How to build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// Writes nothing, and only tells which jobs are stale.
    pub check: bool,
    /// Bakes everything, and replaces other people's files that are in the way.
    pub force: bool,
    /// A warning fails its job.
    pub deny_warnings: bool,
    /// Takes the place of the project's `out-dir`, such as Cargo's `OUT_DIR`.
    pub out_dir: Option<PathBuf>,
    /// A file that the caller is going to write, such as a report. No input or output may be that.
    pub reserved: Option<PathBuf>,
}

/// Builds a project with the default options. A job that fails is an error here, once the others are done.
pub fn build(path: impl AsRef<Path>) -> Result<RunReport> {
    let project = Project::open(path)?;
    let baker = Baker::new(&project.device_options(&DeviceOptions::default()))?;
    let report = baker.build(&project, &BuildOptions::default(), |_, _| {})?;
    let of_jobs = report.inputs.iter().filter_map(|job| job.error.as_ref());
    let errors = Vec::from_iter(of_jobs.chain(&report.error).map(|error| error.message.as_str()));
    if errors.is_empty() { Ok(report) } else { Err(Error::new(ErrorKind::Io, errors.join("\n"))) }
}

impl Baker {
    /// Bakes what is stale, and calls `finished` from its threads with each job and the number of all.
    ///
    /// An error is the project's, and comes before any work. A job that fails is in the report. While
    /// another build of the same `out-dir` runs, this one waits.
    pub fn build(
        &self,
        project: &Project,
        options: &BuildOptions,
        finished: impl Fn(&JobReport, usize) + Sync,
    ) -> Result<RunReport> {
        Builder::new(self, project, options)?.run(finished)
    }
}

/// How messages name a setting in a project.
fn as_key(setting: Setting, value: Option<&str>) -> String {
    crate::keywords::Spelling::Toml.with_value(&setting.flag(), value)
}
