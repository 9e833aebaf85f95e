//! The folder of an `ibl`, whose manifest says which files are shbake's to replace.
//!
//! Several renames cannot be one step. So the old manifest goes first and the new one comes last,
//! and meanwhile a journal names the files, for a later run to take over after a kill.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

use super::draft::{Draft, finish_all};
use super::place::resolve;
use super::staged::{Litter, patiently};
use super::{Output, Replace, cannot_write, image_in};
use crate::write::manifest::{MANIFEST, Manifest};
use crate::{Error, Result, Setting, message};

const JOURNAL: &str = ".shbake-unfinished";

/// Where the files of [`Baker::encode_ibl`](crate::Baker::encode_ibl) go.
///
/// It replaces only what an earlier bake's manifest lists, and removes what that lists and the new
/// one does not. No manifest is ever there beside a mix of old and new files.
#[derive(Debug)]
pub struct OutputFolder {
    folder: PathBuf,
    outputs: Vec<(String, Output)>,
    force: bool,
}

impl OutputFolder {
    /// `names` are those of [`IblOptions::file_names`](crate::ibl::IblOptions::file_names). With
    /// `force`, other people's files of those names are replaced too. Nothing is created yet.
    pub fn prepare(folder: impl AsRef<Path>, names: &[String], force: bool) -> Result<Self> {
        let folder = folder.as_ref();
        let prepare = |name: &String| {
            // A name that the manifest lists may have become a link to one of the user's maps.
            let path = folder.join(name);
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            let own = if extension == "hdr" { "radiance" } else { &extension };
            let is_own = |(format, _): (&str, _)| format.to_lowercase().ends_with(own);
            let is_safe = force || path.is_file() && image_in(&path).is_some_and(is_own);
            let replace = if is_safe { Replace::Anything } else { Replace::NoImage };
            Ok((name.clone(), Output::prepare(&path, replace)?))
        };
        let outputs = names.iter().map(prepare).collect::<Result<_>>()?;
        let prepared = Self { folder: folder.into(), outputs, force };
        prepared.refuse_strangers(&owned(folder, &read_journal(folder)))?;
        Ok(prepared)
    }

    /// What some engines' files are called after, as cmgen's are.
    pub fn name_of(folder: &Path) -> String {
        folder_name(folder).map_or("environment".into(), |name| name.to_string_lossy().into())
    }

    /// The files that a bake with these names would replace or remove.
    pub fn touched(folder: impl AsRef<Path>, names: &[String]) -> Vec<PathBuf> {
        let folder = folder.as_ref();
        let old = owned(folder, &read_journal(folder));
        let stale = old.iter().filter(|name| is_stale(name, names.iter()));
        names.iter().chain(stale).map(|name| folder.join(name)).collect()
    }

    /// One for each name.
    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        self.outputs.iter().map(|(_, output)| output)
    }

    /// Writes the files of [`Encoded`](crate::ibl::Encoded).
    pub fn write(&self, files: &[(String, Vec<u8>)]) -> Result<()> {
        self.write_pieces(files.iter().map(|(name, bytes)| (name.clone(), vec![bytes])).collect())
    }

    pub(crate) fn write_pieces(&self, files: Vec<(String, Vec<impl AsRef<[u8]>>)>) -> Result<()> {
        let names = || self.outputs.iter().map(|(name, _)| name);
        if !names().eq(files.iter().map(|(name, _)| name))
            || names().next_back().is_none_or(|last| last != MANIFEST)
        {
            return Err(Error::invalid("these are not the files that the folder was prepared for"));
        }
        let failed = |error| cannot_write(&self.folder, error);
        let mut journal = Journal::lock(&self.folder).map_err(failed)?;
        let old = owned(&self.folder, &journal.earlier);
        self.refuse_strangers(&old)?;
        for leftover in old.iter().chain(names()).filter_map(|n| resolve(&self.folder.join(n)).ok())
        {
            fs::remove_file(temporary_for(&leftover)).ok();
        }
        journal.add(old.iter().chain(names())).map_err(failed)?;
        let mut drafts = Vec::new();
        for (output, (_, pieces)) in self.outputs().zip(&files) {
            let draft = drafts.push_mut(Draft::new(output, output.target().map(temporary_for))?);
            pieces.iter().try_for_each(|piece| draft.append(piece.as_ref()))?;
        }
        // The disk is busy meanwhile.
        drop(files);
        let staged = finish_all(drafts)?;

        let mut litter = Litter::lock();
        let (manifest, others) = staged.split_last().map_or((None, &[][..]), |(l, o)| (Some(l), o));
        manifest.and_then(|file| file.output.target()).map_or(Ok(()), remove).map_err(failed)?;
        litter.keep(&journal.path);
        others.iter().try_for_each(|file| file.commit(&mut litter))?;
        for name in old.iter().filter(|name| is_stale(name, names())) {
            let path = self.folder.join(name);
            remove(&path).map_err(|error| cannot_write(&path, error))?;
            if name.contains('/') {
                // It goes only once it is empty.
                path.parent().map(fs::remove_dir);
            }
        }
        manifest.map_or(Ok(()), |file| file.commit(&mut litter))?;
        remove(&journal.path).map_err(failed)
    }

    fn refuse_strangers(&self, owned: &BTreeSet<String>) -> Result<()> {
        let is_stranger = |(name, output): &&(String, Output)| {
            !self.force && !owned.contains(name) && output.target().is_some_and(Path::exists)
        };
        // The manifest is the last, and explains the others.
        let Some((name, output)) = self.outputs.iter().rfind(is_stranger) else { return Ok(()) };
        let cause = match name.as_str() {
            MANIFEST => "this is not a whole manifest of shbake's",
            _ => "no manifest of shbake's lists this file",
        };
        let message = message!(
            "{cause}; choose another ",
            Setting::Folder.set(),
            ", or pass ",
            Setting::Force.set(),
            " to replace it"
        );
        Err(Error::invalid(message).in_file(&output.path))
    }
}

/// Also of `.` and `..`, which have none of their own.
pub(crate) fn folder_name(folder: &Path) -> Option<OsString> {
    let real = || fs::canonicalize(Path::new(".").join(folder)).ok()?.file_name().map(Into::into);
    folder.file_name().map(Into::into).or_else(real)
}

/// The names that a folder's manifest or its journal lists. Nothing outside the folder counts.
fn owned(folder: &Path, journal: &str) -> BTreeSet<String> {
    let path = folder.join(MANIFEST);
    let manifest = path.is_file().then(|| Manifest::open(&path).ok()).flatten();
    let listed = manifest.iter().flat_map(|own| own.files().cloned().chain([MANIFEST.into()]));
    let unfinished = journal.lines().filter_map(|line| serde_json::from_str::<String>(line).ok());
    let is_inside = |name: &String| {
        let mut parts = Path::new(name).components();
        let mut between =
            Path::new(name).ancestors().skip(1).filter(|part| !part.as_os_str().is_empty());
        !name.is_empty()
            && parts.all(|part| matches!(part, Component::Normal(_)))
            && !between.any(|part| folder.join(part).is_symlink())
    };
    listed.chain(unfinished).filter(is_inside).collect()
}

/// Where letter case is ignored, a name that differs only in that is the new file itself.
fn is_stale<'a>(name: &str, mut new: impl Iterator<Item = &'a String>) -> bool {
    !new.any(|new| new.to_lowercase() == name.to_lowercase())
}

/// Always the same, so that a later run finds it. The journal's lock keeps two runs apart.
fn temporary_for(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    target.with_file_name(format!(".shbake-{:08x}.tmp", crc32fast::hash(name)))
}

fn remove(file: &Path) -> io::Result<()> {
    match patiently(|| fs::remove_file(file)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound && !file.is_dir() => Err(error),
        _ => Ok(()),
    }
}

fn read_journal(folder: &Path) -> String {
    fs::read_to_string(folder.join(JOURNAL)).unwrap_or_default()
}

/// One name a line, as a JSON string. Whoever holds its lock may write to the folder.
struct Journal {
    file: File,
    path: PathBuf,
    /// What a run that was killed left in it.
    earlier: String,
}

impl Journal {
    fn lock(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let path = folder.join(JOURNAL);
        loop {
            let mut litter = Litter::lock();
            let mut file = OpenOptions::new().read(true).append(true).create(true).open(&path)?;
            // A file system without locks leaves two runs at once to chance.
            if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
                drop(litter);
                file.lock()?;
                continue;
            }
            // Its last holder may just have removed it.
            if Handle::from_path(&path).ok() != Some(Handle::from_file(file.try_clone()?)?) {
                continue;
            }
            let mut earlier = Vec::new();
            file.read_to_end(&mut earlier)?;
            if earlier.is_empty() {
                litter.add(&path);
            }
            return Ok(Self { file, path, earlier: String::from_utf8_lossy(&earlier).into() });
        }
    }

    fn add<'a>(&mut self, names: impl Iterator<Item = &'a String>) -> io::Result<()> {
        let lines: String = names.map(|name| format!("\n{}", serde_json::json!(name))).collect();
        self.file.write_all(lines.as_bytes())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        Litter::lock().remove(&self.path);
    }
}
