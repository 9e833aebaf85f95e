//! Why a command stopped, and the exit status that says so.

use std::fmt;
use std::path::{Path, PathBuf};

use shbake::ErrorKind;
use shbake::write::Finding;

use super::flags::as_flag;

pub type Outcome<T = ()> = Result<T, Failure>;

pub struct Failure {
    message: String,
    /// The file at fault, which the message then starts with.
    file: Option<PathBuf>,
    kind: ErrorKind,
}

impl Failure {
    /// Arguments that cannot work.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, kind: ErrorKind::InvalidArgument }
    }

    /// A job that failed over a file.
    pub fn job(file: &Path, message: impl Into<String>) -> Self {
        Self::jobs(message).about(file)
    }

    /// Jobs that failed, each for a reason of its own.
    pub fn jobs(message: impl Into<String>) -> Self {
        Self { message: message.into(), file: None, kind: ErrorKind::Io }
    }

    /// Names the file, unless one is named already.
    pub fn about(mut self, file: &Path) -> Self {
        if self.file.is_none() {
            self.message = format!("{}: {}", file.display(), self.message);
            self.file = Some(file.into());
        }
        self
    }

    /// A denied warning does not know whose it is.
    pub fn about_denied(self, file: &Path) -> Self {
        if self.kind == ErrorKind::DeniedWarning { self.about(file) } else { self }
    }

    pub fn finding(&self) -> Finding {
        Finding::new(self.kind.code(), &self.message)
    }

    /// The message without a file's name in front.
    pub fn cause(&self) -> &str {
        let name = self.file.as_ref().map(|file| format!("{}: ", file.display()));
        self.message.strip_prefix(&name.unwrap_or_default()).unwrap_or(&self.message)
    }

    pub fn exit_code(&self) -> u8 {
        if self.kind == ErrorKind::InvalidArgument { 2 } else { 1 }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<shbake::Error> for Failure {
    fn from(error: shbake::Error) -> Self {
        Self {
            message: error.worded(as_flag),
            file: error.path().map(Into::into),
            kind: error.kind(),
        }
    }
}
