//! Where results go. A file is written beside its target and renamed into place, so that it is
//! always either the old one or the whole new one.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::failure::{Failure, Outcome};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A destination that was found writable before any work began.
pub struct Output {
    /// As the user gave it.
    path: PathBuf,
    target: Target,
}

enum Target {
    Stdout,
    /// A device or a pipe, which cannot be replaced.
    Stream,
    /// A regular file or none yet, with links followed.
    File(PathBuf),
}

impl Output {
    pub fn stdout() -> Self {
        Self { path: "-".into(), target: Target::Stdout }
    }

    /// `-` is standard output. Nothing is created yet.
    pub fn prepare(path: &Path, binary: bool) -> Outcome<Self> {
        if path != "-" {
            let target = find_target(path).map_err(|error| cannot_write(path, &error))?;
            return Ok(Self { path: path.into(), target });
        }
        if binary && io::stdout().is_terminal() {
            return Err(Failure::usage(
                "binary output would garble the terminal; give -o FILE or redirect it",
            ));
        }
        Ok(Self::stdout())
    }

    /// The path of an output that is a file.
    pub fn file(&self) -> Option<&Path> {
        matches!(self.target, Target::File(_)).then_some(&self.path)
    }

    pub fn refuse_to_replace(&self, inputs: &[PathBuf]) -> Outcome {
        let Target::File(target) = &self.target else { return Ok(()) };
        // Comparing opens both files, and opening a pipe can block.
        let mut files = inputs.iter().filter(|input| input.is_file());
        if files.any(|input| same_file::is_same_file(input, target).unwrap_or(false)) {
            return Err(Failure::job(
                &self.path,
                "the output is also an input; choose another name for it",
            ));
        }
        Ok(())
    }

    pub fn write(&self, bytes: &[u8]) -> Outcome {
        write_all(&[(self, bytes)])
    }
}

/// Refuses a list of outputs, each with its input, in which two are one file. Letter case is set
/// aside, as it is on Windows and macOS, so that a build works on all three systems.
pub fn refuse_clashes<'a>(outputs: impl Iterator<Item = (&'a Path, &'a Path)>) -> Outcome {
    let mut seen = HashMap::new();
    for (output, input) in outputs.filter(|&(output, _)| output != "-") {
        let absolute = std::path::absolute(output).unwrap_or_else(|_| output.into());
        let folded =
            absolute.to_str().map_or_else(|| absolute.clone(), |text| text.to_lowercase().into());
        let message = match seen.insert(folded, input) {
            None => continue,
            Some(other) if other == input => {
                "this output would be written twice; give it once".to_owned()
            }
            Some(other) => format!(
                "both {} and {} would write this output; rename one, or bake it to another folder",
                other.display(),
                input.display()
            ),
        };
        return Err(Failure::usage(message).about(output));
    }
    Ok(())
}

/// Writes several outputs. No file is replaced until all are written, and then in the order given.
pub fn write_all(outputs: &[(&Output, impl AsRef<[u8]>)]) -> Outcome {
    let mut staged = Vec::new();
    for (output, bytes) in outputs {
        if let Target::File(target) = &output.target {
            let file = stage(target, bytes.as_ref())
                .map_err(|error| cannot_write(&output.path, &error))?;
            staged.push((file.into_temp_path(), target, &output.path));
        }
    }
    for (output, bytes) in outputs {
        let send =
            |stream: &mut dyn Write| stream.write_all(bytes.as_ref()).and_then(|()| stream.flush());
        let sent = match output.target {
            Target::File(_) => continue,
            Target::Stdout => send(&mut io::stdout().lock()),
            Target::Stream => OpenOptions::new()
                .append(true)
                .open(&output.path)
                .and_then(|mut file| send(&mut file)),
        };
        match sent {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            sent => sent.map_err(|error| cannot_write(&output.path, &error))?,
        }
    }
    for (file, target, path) in staged {
        file.persist(target).map_err(|failure| cannot_write(path, &failure.error))?;
    }
    Ok(())
}

fn find_target(path: &Path) -> io::Result<Target> {
    let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
    if ends_in_separator || path.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => return Ok(Target::Stream),
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut target = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        // /dev/stdout and its like lead to a file that the shell holds open.
        if target.starts_with("/proc/self/fd") || target.starts_with("/dev/fd") {
            return Ok(Target::Stream);
        }
        let Ok(link) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(link);
    }
    let nearest_folder = target.ancestors().skip(1).find(|folder| folder.exists());
    temporary_file(nearest_folder.unwrap_or(&target))?;
    Ok(Target::File(target))
}

fn stage(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder_of(target))?;
    let mut file = temporary_file(folder_of(target))?;
    if let Ok(existing) = fs::metadata(target) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// With the permissions of any new file, where `tempfile`'s own are private.
fn temporary_file(folder: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    tempfile::Builder::new().prefix(".shbake-").suffix(".tmp").make_in(folder, create)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let remedy = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
        _ => "choose another output, or fix this one",
    };
    Failure::job(path, format!("cannot write: {error}; {remedy}"))
}
