//! Which contents gave which outputs: `shbake.lock`, and the journal that a killed build leaves beside it.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::stamps::Stamps;
use crate::Result;
use crate::locks::lock;
use crate::write::output::cannot_write;
use crate::write::{Finding, Output, Replace};

const VERSION: u32 = 1;

/// Where one output came from.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub(super) struct Origin {
    pub input: String,
    /// The hash of the input's bytes.
    pub contents: String,
    /// The hash of the flags and of shbake's version.
    pub recipe: String,
    /// The hash of the output's own bytes.
    pub hash: String,
    /// A job's warnings are with its first output.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Finding>,
}

pub(super) type Origins = BTreeMap<String, Origin>;

#[derive(Deserialize, Serialize)]
struct LockFile {
    version: u32,
    outputs: Origins,
}

/// Where a build keeps what it knows.
pub(super) struct StateFiles {
    pub lock: PathBuf,
    /// For this machine alone, and safe to delete.
    local: PathBuf,
}

impl StateFiles {
    pub fn new(out_dir: &Path) -> Self {
        Self { lock: out_dir.join("shbake.lock"), local: out_dir.join(".shbake") }
    }

    pub fn stamps(&self) -> PathBuf {
        self.local.join("stamps.json")
    }

    fn journal(&self) -> PathBuf {
        self.local.join("journal")
    }

    /// Waits for any other build of the folder.
    pub fn take_turn(&self) -> Result<Turn> {
        let take = || {
            fs::create_dir_all(&self.local)?;
            let turn = File::create(self.local.join("turn"))?;
            // A file system without locks leaves two builds at once to chance, which can only cost a rebuild.
            turn.lock().ok();
            if !self.local.join(".gitignore").exists() {
                fs::write(self.local.join(".gitignore"), "*\n")?;
            }
            let journal = OpenOptions::new().append(true).create(true).open(self.journal())?;
            Ok(Turn { _held: turn, journal: Mutex::new(journal) })
        };
        take().map_err(|error| cannot_write(&self.local, error))
    }
}

/// The right to write to a folder of outputs.
pub(super) struct Turn {
    _held: File,
    journal: Mutex<File>,
}

impl Turn {
    /// Notes a finished job. The line end comes first, as a kill may have cut the last line short.
    pub fn note(&self, origins: &Origins) -> io::Result<()> {
        lock(&self.journal).write_all(format!("\n{}", serde_json::to_string(origins)?).as_bytes())
    }
}

pub(super) struct State(pub Origins);

impl State {
    /// What is damaged counts as unknown, and so is baked again.
    pub fn read(files: &StateFiles) -> Self {
        let text = fs::read_to_string(&files.lock).unwrap_or_default();
        let stored = serde_json::from_str::<LockFile>(text.trim_start_matches('\u{feff}')).ok();
        let mut origins =
            stored.filter(|it| it.version == VERSION).map(|it| it.outputs).unwrap_or_default();
        let journal = fs::read(files.journal()).unwrap_or_default();
        let lines = journal.split(|&byte| byte == b'\n');
        origins.extend(
            lines.filter_map(|line| serde_json::from_slice::<Origins>(line).ok()).flatten(),
        );
        Self(origins)
    }

    pub fn lists(&self, output: &str) -> bool {
        self.0.contains_key(output)
    }

    /// Whether a file is still as a build wrote it.
    pub fn vouches_for(&self, path: &str, stamps: &Stamps) -> bool {
        self.0.get(path).is_some_and(|origin| stamps.hash(path).is_ok_and(|it| it == origin.hash))
    }

    pub fn save(self, files: &StateFiles, _: &Turn) -> Result<()> {
        let file = LockFile { version: VERSION, outputs: self.0 };
        let text = serde_json::to_string_pretty(&file).expect("this is plain JSON") + "\n";
        // Git may have changed the line ends, which is no reason to touch the file.
        if !fs::read_to_string(&files.lock).is_ok_and(|old| old.lines().eq(text.lines())) {
            Output::prepare(&files.lock, Replace::Anything)?.write(text.as_bytes())?;
        }
        fs::write(files.journal(), "").map_err(|error| cannot_write(&files.journal(), error))
    }
}
