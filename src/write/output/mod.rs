//! Safe output. A file is written beside its target and renamed into place, so that it is always
//! either the old one or the whole new one.

mod draft;
mod folder;
mod place;
mod plan;
mod staged;

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub(crate) use draft::{Draft, commit_all};
pub use folder::OutputFolder;
#[cfg(feature = "cli")]
pub(crate) use folder::folder_name;
use place::Place;
pub use plan::Plan;
pub use staged::abandon_outputs;

use super::image::CONVERTED;
use crate::read::image_format;
use crate::{Error, ErrorKind, Result, Setting, message};

/// A file's bytes, in the parts that they were made in. Joining them would hold it twice.
pub(crate) type Pieces = Vec<Vec<u8>>;

/// Which existing files an [`Output`] may take the place of. A wildcard typed after `-o` would
/// otherwise cost a user a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replace {
    /// Any file but an image.
    #[default]
    NoImage,
    /// Those, or an OpenEXR image.
    Exr,
    /// Those, or a Radiance image.
    Radiance,
    /// Those, or a picture that `shbake preview` drew.
    Preview,
    /// Those, or an image of any kind that `shbake convert` wrote.
    OwnMap,
    /// Any file.
    Anything,
    /// Any file but an image, or a [`Volume`](super::Volume).
    Volume,
    /// Only a script that shbake wrote. Such a file goes with an output, and the user has not named it.
    OwnScript,
}

impl Replace {
    /// The name of a file's image format, from its path and its first 32 bytes.
    pub fn image_format(file: &Path, start: &[u8]) -> Option<&'static str> {
        // TGA has no signature.
        let is_tga = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tga"));
        image_format(&start[..start.len().min(32)]).or(is_tga.then_some("TGA"))
    }

    /// The kind of image that a file holds, if it has to be kept.
    fn protects(self, file: &Path) -> Option<&'static str> {
        if self == Self::Anything {
            return None;
        }
        let (format, start) = image_in(file)?;
        let is_own = match self {
            Self::Exr => format == "OpenEXR",
            Self::Radiance => format == "Radiance",
            Self::Preview => {
                // The first release did not sign its pages, which had these sizes.
                let size = |height: u32| [1056, height].map(u32::to_be_bytes).concat();
                let is_page =
                    [1052, 1100].iter().any(|&height| start.get(16..24) == Some(&size(height)));
                format == "PNG" && (is_page || holds(&start, DRAWN))
            }
            Self::OwnMap => holds(&start, CONVERTED),
            Self::Volume => holds(&start, super::volume::PACKED),
            _ => false,
        };
        (!is_own).then_some(format)
    }
}

/// What a preview says of itself.
pub(crate) const DRAWN: &str = "Drawn by shbake";

/// As much of a file as holds any signature of ours.
pub(crate) fn start_of(file: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(file)?.take(4096).read_to_end(&mut start).map(|_| start)
}

pub(crate) fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// The format of a file that is an image, and its first bytes.
fn image_in(file: &Path) -> Option<(&'static str, Vec<u8>)> {
    let start = start_of(file).ok()?;
    Some((Replace::image_format(file, &start)?, start))
}

/// A destination that was found writable before any work began.
///
/// A file that is replaced keeps its owner, group and mode, as far as the system allows.
///
/// ```
/// use shbake::write::{Export, Format, Output, Replace};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("sky.sh9");
/// let output = Output::prepare(&path, Replace::NoImage)?;
/// let baked = shbake::bake("assets/sun_and_sky.exr")?;
/// output.write(&Export::new(Format::Sh9).to_bytes(&baked.lighting)?)?;
///
/// assert!(Output::prepare("assets/sun_and_sky.exr", Replace::NoImage).is_err());
/// # Ok::<(), shbake::Error>(())
/// ```
#[derive(Debug)]
pub struct Output {
    /// As the user gave it.
    path: PathBuf,
    place: Place,
}

impl Output {
    /// Standard output. A reader that closes it early is no error.
    pub fn stdout() -> Self {
        Self { path: "-".into(), place: Place::Stdout }
    }

    /// A file, a link to one, a device or a pipe. Nothing is created yet.
    pub fn prepare(path: impl AsRef<Path>, replace: Replace) -> Result<Self> {
        let path = path.as_ref();
        let place = Place::find(path).map_err(|error| cannot_write(path, error))?;
        let output = Self { path: path.into(), place };
        let is_foreign = |start: Vec<u8>| !start.is_empty() && !holds(&start, "Written by shbake");
        if replace == Replace::OwnScript
            && output.target().is_some_and(|it| start_of(it).is_ok_and(is_foreign))
        {
            let cause = "shbake did not write this file; move it, or pass ";
            return Err(Error::invalid(message!(cause, Setting::Force.set(), " to replace it"))
                .in_file(path));
        }
        if let Some(format) = output.target().and_then(|target| replace.protects(target)) {
            let other = if matches!(replace, Replace::OwnMap | Replace::Volume) {
                "shbake did not write it"
            } else {
                "the output is another kind of file"
            };
            return Err(Error::invalid(message!(
                "this is an image ({format}), and {other}; choose another name, or pass ",
                Setting::Force.set(),
                " to replace it"
            ))
            .in_file(path));
        }
        Ok(output)
    }

    /// As it was given, or `-` for standard output.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of an output that is a file, as it was given.
    pub fn file(&self) -> Option<&Path> {
        self.target().map(|_| self.path.as_path())
    }

    /// Writes the whole content, and any folders that are missing.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        write_all(&[(self, bytes)])
    }

    fn target(&self) -> Option<&Path> {
        if let Place::File(target) = &self.place { Some(target) } else { None }
    }

    fn send(&self, pieces: &Pieces) -> Result<()> {
        let send = |stream: &mut dyn Write| {
            pieces
                .iter()
                .try_for_each(|piece| stream.write_all(piece))
                .and_then(|()| stream.flush())
        };
        let sent = match self.place {
            Place::File(_) => Ok(()),
            Place::Stdout => send(&mut io::stdout().lock()),
            Place::Stream => OpenOptions::new()
                .append(true)
                .open(&self.path)
                .and_then(|mut file| send(&mut file)),
        };
        match sent {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            sent => sent.map_err(|error| cannot_write(&self.path, error)),
        }
    }
}

/// Writes several outputs. No file is replaced until all are on the disk, and then in the order given.
pub fn write_all(outputs: &[(&Output, impl AsRef<[u8]>)]) -> Result<()> {
    let mut drafts = Vec::new();
    for (output, bytes) in outputs {
        drafts.push_mut(Draft::new(output, None)?).append(bytes.as_ref())?;
    }
    commit_all(drafts)
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Error {
    let remedy = match error.kind() {
        _ if staged::may_be_open(&error) => "if another program has the file open, close it there",
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
        _ => "choose another output, or fix this one",
    };
    Error::new(ErrorKind::Io, format!("cannot write: {error}; {remedy}"))
        .caused_by(error)
        .in_file(path)
}
