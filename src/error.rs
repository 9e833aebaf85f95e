//! The crate's error: a kind to match on, and a message that names the cause and the way out.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// The result of a call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs to match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be opened, read or written.
    Io,
    /// A file is empty, truncated or damaged.
    Corrupt,
    /// A file's format, or a feature of it, cannot be read.
    Unsupported,
    /// An input is past a documented limit.
    TooLarge,
    /// An image's shape fits no layout, or a cube's faces are missing or do not match.
    Layout,
    /// An input can be read in several ways, and an option has to choose one.
    Ambiguous,
    /// Texels or the result are NaN or infinite.
    NotFinite,
    /// An argument is out of range, or options cannot work together.
    InvalidArgument,
    /// There is no suitable GPU, or it failed.
    Device,
}

/// A failure, with the file it concerns where there is one.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    message: String,
    reread: bool,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, path: None, message: message.into(), reread: false }
    }

    /// No failure, but a signal to [`until_settled`](crate::texels::until_settled).
    pub(crate) fn reread() -> Self {
        Self { reread: true, ..Self::new(ErrorKind::Io, "the map has to be read again") }
    }

    pub(crate) fn asks_to_reread(&self) -> bool {
        self.reread
    }

    /// `message` names the option for each meaning.
    pub(crate) fn ambiguous(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Ambiguous, message)
    }

    /// `cause` says what is wrong with the bytes; the remedy is the same for all damage.
    pub(crate) fn corrupt(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Corrupt, format!("{cause}; download or export the file again"))
    }

    pub(crate) fn truncated() -> Self {
        Self::corrupt("the file is truncated")
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// A failure to open or read an input.
    pub(crate) fn reading(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::truncated(),
            io::ErrorKind::NotFound => Self::new(ErrorKind::Io, "no such file; check the path"),
            _ => Self::new(
                ErrorKind::Io,
                format!("cannot read: {error}; check the path and its permissions"),
            ),
        }
    }

    /// Names the file, unless a more specific one, such as a cube's face, is named already.
    pub(crate) fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.path.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file that the failure concerns.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
