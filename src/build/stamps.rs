//! The hashes of files, which are kept with their sizes and times so that only a file that has moved is read.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, UNIX_EPOCH};

use twox_hash::XxHash3_128;

use crate::locks::lock;

/// It stays in a core's cache between the read and the hash.
const BUFFER_BYTES: usize = 128 << 10;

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

pub(super) fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", XxHash3_128::oneshot(bytes))
}

impl Stamps {
    /// A cache that is missing or damaged is empty.
    pub fn open(root: &Path, cache: &Path) -> Self {
        let stored = fs::read(cache).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Self { root: root.into(), stored: stored.unwrap_or_default(), current: Mutex::default() }
    }

    /// Of the content of one of the project's paths.
    pub fn hash(&self, name: &str) -> io::Result<String> {
        let stamp = stamp_of(&fs::metadata(self.root.join(name))?);
        let current = lock(&self.current).get(name).cloned();
        let known = current.or_else(|| self.stored.get(name).cloned());
        match known.filter(|known| Some(known.0) == stamp) {
            Some(known) => Ok(lock(&self.current).entry(name.into()).or_insert(known).1.clone()),
            None => self.hash_anew(name),
        }
    }

    /// The same for a file that has just been written.
    pub fn hash_anew(&self, name: &str) -> io::Result<String> {
        let path = self.root.join(name);
        let metadata = fs::metadata(&path)?;
        // A pipe would never end.
        if !metadata.is_file() {
            return Err(io::Error::other("it is no file"));
        }
        let (stamp, mut file) = (stamp_of(&metadata), File::open(path)?);
        let mut buffer = vec![0; BUFFER_BYTES.min(metadata.len() as usize + 1)];
        let mut hasher = XxHash3_128::new();
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.write(&buffer[..count]);
        }
        let hash = format!("{:032x}", hasher.finish_128());
        lock(&self.current).extend(stamp.map(|stamp| (name.into(), (stamp, hash.clone()))));
        Ok(hash)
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
