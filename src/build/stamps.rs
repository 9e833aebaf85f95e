//! The hashes of files, which are kept with their sizes and times so that only a file that has moved is read.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use super::digest::Digest;
use crate::locks::lock;
use crate::read::ReadTap;

/// The step of FAT's clock. Within one, a file can change and keep its time.
const COARSEST_TICK: Duration = Duration::from_secs(2);

/// A file's size, the seconds and nanoseconds of its time, and its number on the disk.
type Stamp = [u64; 4];

type Stamped = BTreeMap<String, (Stamp, String)>;

pub(super) struct Stamps {
    root: PathBuf,
    stored: Stamped,
    /// Those of the files that this build has asked for.
    current: Mutex<Stamped>,
}

/// A file's hash in the making.
pub(super) struct Hashing<'a> {
    stamps: &'a Stamps,
    name: &'a str,
    /// From before any of it was read, so that a later change shows.
    stamp: Option<Stamp>,
    known: Option<String>,
    digest: Arc<Digest>,
}

impl Hashing<'_> {
    /// For a reader that is about to go through the file.
    pub fn tap(&self) -> Option<ReadTap> {
        let digest = self.known.is_none().then(|| self.digest.clone())?;
        Some(ReadTap(Arc::new(move |offset, bytes| digest.take(offset, bytes))))
    }

    pub fn finish(self) -> io::Result<String> {
        let read = || self.digest.finish(File::open(self.stamps.root.join(self.name))?);
        let hash = self.known.map_or_else(read, Ok)?;
        let entry = self.stamp.map(|stamp| (self.name.into(), (stamp, hash.clone())));
        lock(&self.stamps.current).extend(entry);
        Ok(hash)
    }
}

impl Stamps {
    /// A cache that is missing or damaged is empty.
    pub fn open(root: &Path, cache: &Path) -> Self {
        let stored = fs::read(cache).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { root: root.into(), stored: stored.unwrap_or_default(), current: Mutex::default() }
    }

    /// Of the content of one of the project's paths.
    pub fn hash(&self, name: &str) -> io::Result<String> {
        self.start(name)?.finish()
    }

    /// The same for a file that has just been written.
    pub fn hash_anew(&self, name: &str) -> io::Result<String> {
        self.start_with(name, None)?.finish()
    }

    pub fn start<'a>(&'a self, name: &'a str) -> io::Result<Hashing<'a>> {
        let current = lock(&self.current).get(name).cloned();
        self.start_with(name, current.or_else(|| self.stored.get(name).cloned()))
    }

    fn start_with<'a>(
        &'a self,
        name: &'a str,
        last: Option<(Stamp, String)>,
    ) -> io::Result<Hashing<'a>> {
        let metadata = fs::metadata(self.root.join(name))?;
        // A pipe would never end.
        if !metadata.is_file() {
            return Err(io::Error::other("it is no file"));
        }
        let stamp = stamp_of(&metadata);
        let known = last.filter(|last| Some(last.0) == stamp).map(|(_, hash)| hash);
        let digest = Arc::new(Digest::new(if known.is_some() { 0 } else { metadata.len() }));
        Ok(Hashing { stamps: self, name, stamp, known, digest })
    }

    /// Only one build writes at a time. A cache that is cut short costs no more than a missing one.
    pub fn save(&self, cache: &Path) -> io::Result<()> {
        let current = lock(&self.current);
        if *current == self.stored {
            Ok(())
        } else {
            fs::write(cache, serde_json::to_vec(&*current)?)
        }
    }
}

/// `None` while it would not show a change.
fn stamp_of(metadata: &Metadata) -> Option<Stamp> {
    let modified = metadata.modified().ok()?;
    let time = modified.duration_since(UNIX_EPOCH).ok()?;
    if time.subsec_nanos() == 0 && modified.elapsed().is_ok_and(|age| age < COARSEST_TICK) {
        return None;
    }
    // Two files from one archive may have the same size and time, and be swapped.
    #[cfg(unix)]
    let number = std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    let number = 0;
    Some([metadata.len(), time.as_secs(), time.subsec_nanos().into(), number])
}
