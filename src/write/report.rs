//! What became of each job of a call, for a build server.

use serde::{Deserialize, Serialize};

use super::json;
use crate::{Error, ErrorKind, Result, Setting, Warning, Wording, message};

const VERSION: u32 = 1;

/// The report that `docs/pipelines.md` describes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct RunReport {
    /// One for each job, in the order of the call.
    pub inputs: Vec<JobReport>,
    /// Those that concern no one input.
    pub warnings: Vec<Finding>,
    /// Why the call failed, where no input's error says so.
    pub error: Option<Finding>,
    /// Files that an earlier build wrote, and that no job makes any more.
    pub orphans: Vec<String>,
}

/// One input of one job.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct JobReport {
    /// Its path, as the call or the project has it.
    pub input: String,
    /// What became of it.
    pub status: JobStatus,
    /// Why a build had to bake it, in words for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Its files. A job that failed has none.
    pub outputs: Vec<String>,
    /// Why it failed.
    pub error: Option<Finding>,
    /// For a job that is unchanged, those that it gave when it was baked.
    pub warnings: Vec<Finding>,
}

/// What became of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JobStatus {
    /// Its outputs were written.
    Baked,
    /// They were up to date.
    Unchanged,
    /// They are not, and the build was only a check.
    Stale,
    /// Nothing was written.
    Failed,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// An [`ErrorKind::code`] or a [`WarningKind::code`](crate::WarningKind::code).
    pub code: String,
    /// Words for people, which may change.
    pub message: String,
}

impl Finding {
    /// From its parts.
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// With its settings in a front end's words.
    pub fn of_warning(warning: &Warning, wording: Wording) -> Self {
        Self::new(warning.kind().code(), warning.worded(wording))
    }

    /// The error of a job whose warnings are to fail it, if it has any.
    pub fn deny<'a>(warnings: impl IntoIterator<Item = &'a Self>) -> Result<()> {
        let Some(Self { code, .. }) = warnings.into_iter().next() else { return Ok(()) };
        let message = message!(
            "there is a warning ({code}), so nothing was written; mend its cause, or drop ",
            Setting::DenyWarnings.unset()
        );
        Err(Error::new(ErrorKind::DeniedWarning, message))
    }
}

impl JobReport {
    /// One that has not run, and so counts as failed.
    pub fn new(input: impl Into<String>) -> Self {
        Self {
            input: input.into(),
            status: JobStatus::Failed,
            reason: None,
            outputs: Vec::new(),
            error: None,
            warnings: Vec::new(),
        }
    }
}

#[derive(Deserialize, Serialize)]
struct Versioned {
    version: u32,
    #[serde(flatten)]
    report: RunReport,
}

impl RunReport {
    /// How many jobs ended so.
    pub fn count(&self, status: JobStatus) -> usize {
        self.inputs.iter().filter(|job| job.status == status).count()
    }

    /// The file.
    pub fn to_json(&self) -> String {
        json::text(&json::short(Versioned { version: VERSION, report: self.clone() }))
    }

    /// Reads a file of this release or an earlier one.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        match serde_json::from_slice(bytes) {
            Ok(Versioned { version: ..=VERSION, report }) => Ok(report),
            Ok(_) => Err(Error::new(ErrorKind::Unsupported, "the report needs a newer shbake")),
            Err(error) => Err(Error::damaged("this is no report of shbake's", error)),
        }
    }
}
