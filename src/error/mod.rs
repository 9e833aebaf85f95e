//! The crate's error: a kind to match on, and a message that names the cause and the way out.

mod message;
mod remedy;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

pub(crate) use message::{Message, message};
pub use remedy::{Remedy, Setting, Wording};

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
    /// The job was stopped by its [`Cancellation`](crate::Cancellation).
    Cancelled,
    /// The job gave a warning, and those were to fail it.
    DeniedWarning,
}

impl ErrorKind {
    /// Its name in a [report](crate::write::RunReport), which stays the same from release to release.
    pub fn code(self) -> &'static str {
        match self {
            Self::Io => "io",
            Self::Corrupt => "corrupt",
            Self::Unsupported => "unsupported",
            Self::TooLarge => "too-large",
            Self::Layout => "layout",
            Self::Ambiguous => "ambiguous",
            Self::NotFinite => "not-finite",
            Self::InvalidArgument => "invalid-argument",
            Self::Device => "device",
            Self::Cancelled => "cancelled",
            Self::DeniedWarning => "denied-warning",
        }
    }
}

/// A failure, with the file it concerns where there is one.
///
/// Its text names settings as the library's fields. A front end [words](Self::worded) them for
/// itself, or acts on the [remedies](Self::remedies).
///
/// ```
/// use shbake::{Environment, Pixels, ReadOptions, Remedy, Setting};
///
/// let square = Pixels::rgb_f32(4, 4, &[1.0; 48]);
/// let error = Environment::from_pixels(square, &ReadOptions::default()).unwrap_err();
/// let Some(Remedy::Set(Setting::Layout, layouts)) = error.remedies().next() else { panic!() };
/// assert!(layouts.contains(&"octahedral".to_owned()));
/// assert!(error.worded(|setting, _| format!("the {setting} menu")).contains("the layout menu"));
/// ```
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    message: Message,
    cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
    reread: bool,
}

// The cause is only ever read, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<Message>) -> Self {
        Self { kind, path: None, message: message.into(), cause: None, reread: false }
    }

    /// No failure, but a signal to [`until_settled`](crate::texels::until_settled).
    pub(crate) fn reread() -> Self {
        Self { reread: true, ..Self::new(ErrorKind::Io, "the map has to be read again") }
    }

    pub(crate) fn asks_to_reread(&self) -> bool {
        self.reread
    }

    /// `message` names the option for each meaning.
    pub(crate) fn ambiguous(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::Ambiguous, message)
    }

    /// `cause` says what is wrong with the bytes; the remedy is the same for all damage.
    pub(crate) fn corrupt(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Corrupt, format!("{cause}; download or export the file again"))
    }

    pub(crate) fn too_bright() -> Self {
        let advice = "the light is too bright for float32; lower ";
        Self::new(ErrorKind::NotFinite, message!(advice, Setting::Exposure.set()))
    }

    pub(crate) fn truncated() -> Self {
        Self::corrupt("the file is truncated")
    }

    pub(crate) fn invalid(message: impl Into<Message>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// A failure to open or read an input.
    pub(crate) fn reading(error: io::Error) -> Self {
        let explained = match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::truncated(),
            io::ErrorKind::NotFound => Self::new(ErrorKind::Io, "no such file; check the path"),
            io::ErrorKind::OutOfMemory => Self::new(
                ErrorKind::TooLarge,
                "the input does not fit in memory; if it comes through a pipe, save it as a file first",
            ),
            _ => Self::new(
                ErrorKind::Io,
                format!("cannot read: {error}; check the path and its permissions"),
            ),
        };
        explained.caused_by(error)
    }

    /// Damage that another crate has found. `what` is such as "the header is damaged".
    pub(crate) fn damaged(
        what: &str,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        Self::corrupt(format!("{what} ({})", cause.to_string().trim())).caused_by(cause)
    }

    /// Keeps another error as the [`source`](std::error::Error::source) of this one.
    pub(crate) fn caused_by(
        self,
        cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Self { cause: Some(cause.into().into()), ..self }
    }

    /// All that it names, in their order.
    #[cfg(feature = "build")]
    pub(crate) fn settings(&self) -> impl Iterator<Item = Setting> {
        self.message.settings()
    }

    pub(crate) fn into_message(self) -> Message {
        self.message
    }

    /// Names the file, unless a more specific one, such as a cube's face, is named already.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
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

    /// The changes to the call that the message proposes. Several are alternatives, or go together
    /// where the message says so.
    pub fn remedies(&self) -> impl Iterator<Item = &Remedy> {
        self.message.remedies()
    }

    /// The whole message, with each setting in a front end's own words.
    pub fn worded(&self, wording: Wording) -> String {
        let file = self.path.as_ref().map(|path| format!("{}: ", path.display()));
        file.unwrap_or_default() + &self.message.worded(wording)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Setting::as_field))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}
