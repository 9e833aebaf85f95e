//! Why a command stopped, and the exit status that says so.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use shbake::ErrorKind;

use super::flags::as_flag;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    message: String,
    /// The file at fault, which the message then starts with.
    file: Option<PathBuf>,
    wrong_call: bool,
}

impl Failure {
    /// Arguments that cannot work.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, wrong_call: true }
    }

    /// A job that failed over a file.
    pub fn job(file: &Path, message: impl Into<String>) -> Self {
        Self::jobs(message).about(file)
    }

    /// Jobs that failed, each for a reason of its own.
    pub fn jobs(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, wrong_call: false }
    }

    /// Names the file, unless one is named already.
    pub fn about(mut self, file: &Path) -> Self {
        if self.file.is_none() {
            self.message = format!("{}: {}", file.display(), self.message);
            self.file = Some(file.into());
        }
        self
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(if self.wrong_call { 2 } else { 1 })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<shbake::Error> for Failure {
    fn from(error: shbake::Error) -> Self {
        let wrong_call = error.kind() == ErrorKind::InvalidArgument;
        Self { message: error.worded(as_flag), file: error.path().map(Into::into), wrong_call }
    }
}
