//! What a path leads to.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::staged::Staged;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub(super) enum Place {
    Stdout,
    /// A device or a pipe, which cannot be replaced.
    Stream,
    /// A regular file or none yet, [resolved](resolve).
    File(PathBuf),
}

impl Place {
    /// Fails where it is already clear that writing would.
    pub fn find(path: &Path) -> io::Result<Self> {
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        let target = resolve(path)?;
        if ends_in_separator || target.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        match fs::metadata(&target) {
            _ if is_descriptor(&target) => return Ok(Self::Stream),
            Ok(metadata) if !metadata.is_file() => return Ok(Self::Stream),
            Ok(metadata) if metadata.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            // Renaming would get round the file's own permissions.
            Ok(_) => may_write(&target)?,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) => {}
        }
        Staged::try_for(&target)?;
        Ok(Self::File(target))
    }
}

/// The absolute path without links or `..`, whether or not all of it exists yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    'link: for _ in 0..=MOST_LINKS {
        let (mut resolved, mut rest) = (PathBuf::new(), path.components());
        while let Some(component) = rest.next() {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(component);
            let is_last = rest.as_path().as_os_str().is_empty();
            if let Ok(link) = fs::read_link(&resolved)
                && !(is_last && is_descriptor(&resolved))
            {
                resolved.pop();
                path = resolved.join(link).components().chain(rest).collect();
                continue 'link;
            }
        }
        return Ok(resolved);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// /dev/stdout and its like lead to a file that the shell holds open.
fn is_descriptor(path: &Path) -> bool {
    let in_fd = path.parent().is_some_and(|folder| folder.ends_with("fd"));
    in_fd && (path.starts_with("/proc") || path.starts_with("/dev/fd"))
}

/// Opening the file to find out would tell an engine that watches it to load it again.
#[cfg(unix)]
fn may_write(file: &Path) -> io::Result<()> {
    let name = std::ffi::CString::new(file.as_os_str().as_encoded_bytes())?;
    // SAFETY: the name is a C string that outlives the call.
    let answer = unsafe { libc::access(name.as_ptr(), libc::W_OK) };
    if answer == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(unix))]
fn may_write(file: &Path) -> io::Result<()> {
    super::staged::patiently(|| fs::OpenOptions::new().write(true).open(file).map(drop))
}
