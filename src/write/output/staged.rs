//! Temporary files that take an output's place, and are never left lying about.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::locks::lock;

static LITTER: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// The process's temporary files. While this is held, [`abandon_outputs`] waits.
pub(super) struct Litter(MutexGuard<'static, BTreeSet<PathBuf>>);

impl Litter {
    pub fn lock() -> Self {
        Self(lock(&LITTER))
    }

    pub fn add(&mut self, path: &Path) {
        self.0.insert(path.into());
    }

    /// The file is no longer a temporary one.
    pub fn keep(&mut self, path: &Path) {
        self.0.remove(path);
    }

    /// Removes the file if it is still a temporary one.
    pub fn remove(&mut self, path: &Path) {
        if self.0.remove(path) {
            // Nothing more can be done about one that will not go.
            fs::remove_file(path).ok();
        }
    }
}

/// For a program that is about to end on Ctrl-C: waits for any files that are being renamed into
/// place, and removes all temporary ones. Every write, under way or later, then blocks for good.
///
/// It takes a lock, so call it from a thread and not from within a signal handler.
pub fn abandon_outputs() {
    let mut litter = Litter::lock();
    while let Some(path) = litter.0.first().cloned() {
        litter.remove(&path);
    }
    std::mem::forget(litter);
}

/// A target's whole new content, on the disk beside it. Dropping it takes the lock of [`Litter`].
pub(super) struct Staged {
    temporary: PathBuf,
    target: PathBuf,
}

impl Staged {
    /// Finds out whether a file can be made for a target.
    pub fn try_for(target: &Path) -> io::Result<()> {
        Self::create(target, None).map(drop)
    }

    /// In the nearest folder that exists, so that a job that fails leaves no new ones.
    pub fn start(target: &Path, temporary: Option<PathBuf>) -> io::Result<(File, Self)> {
        if temporary.is_some() {
            fs::create_dir_all(folder_of(target))?;
        }
        let (file, staged) = Self::create(target, temporary)?;
        if let Ok(existing) = fs::metadata(target) {
            take_over(&file, &existing)?;
        }
        Ok((file, staged))
    }

    /// Puts all that was written on the disk, and makes the target's folder.
    pub fn finish(self, file: File) -> io::Result<Self> {
        // A network disk may say only now that it is full.
        match file.sync_all() {
            Err(error) if !is_unsupported(&error) => return Err(error),
            _ => close(file)?,
        }
        fs::create_dir_all(folder_of(&self.target)).map(|()| self)
    }

    pub fn commit(&self, litter: &mut Litter) -> io::Result<()> {
        patiently(|| fs::rename(&self.temporary, &self.target))?;
        litter.keep(&self.temporary);
        Ok(())
    }

    /// With the permissions of any new file, where `tempfile`'s own are private.
    fn create(target: &Path, temporary: Option<PathBuf>) -> io::Result<(File, Self)> {
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let mut litter = Litter::lock();
        let (file, temporary) = match temporary {
            Some(path) => (create(&path)?, path),
            None => {
                let mut builder = tempfile::Builder::new();
                builder.prefix(".shbake-").suffix(".tmp").disable_cleanup(true);
                let folder = target.ancestors().skip(1).find(|folder| folder.exists());
                let (file, path) = builder.make_in(folder.unwrap_or(target), create)?.into_parts();
                (file, path.to_path_buf())
            }
        };
        litter.add(&temporary);
        Ok((file, Self { temporary, target: target.into() }))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        Litter::lock().remove(&self.temporary);
    }
}

/// Windows has these codes for a file that another program holds open.
pub(super) fn may_be_open(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33 | 1224))
}

/// Tries for two seconds, as a virus scanner or an engine's importer soon lets go of a file.
pub(super) fn patiently(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for _ in 0..400 {
        match attempt() {
            Err(error) if may_be_open(&error) => std::thread::sleep(Duration::from_millis(5)),
            outcome => return outcome,
        }
    }
    attempt()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Some file systems can neither sync nor store a mode, which is no reason to fail.
fn is_unsupported(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}

/// Only root can give a file away, and only a group's members can give it to that group.
#[cfg(unix)]
fn take_over(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    let (owner, group) = (Some(old.uid()), Some(old.gid()));
    fchown(file, owner, group).or_else(|_| fchown(file, None, group)).ok();
    let (new, mut mode) = (file.metadata()?, old.mode());
    if new.gid() != old.gid() {
        // Another group gets no more than everybody had.
        mode &= !0o2070 | (mode & 0o007) << 3;
    }
    match file.set_permissions(fs::Permissions::from_mode(mode)) {
        Err(error) if new.mode() != mode && !is_unsupported(&error) => Err(error),
        _ => Ok(()),
    }
}

/// On Windows a new file takes its folder's access list.
#[cfg(not(unix))]
fn take_over(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Dropping a file would ignore the error.
fn close(file: File) -> io::Result<()> {
    #[cfg(unix)]
    {
        // SAFETY: the descriptor is open, and nothing else owns it now.
        if unsafe { libc::close(std::os::fd::IntoRawFd::into_raw_fd(file)) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    #[cfg(not(unix))]
    drop(file);
    Ok(())
}
