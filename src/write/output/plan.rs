//! Finds outputs that would land on an input or on one another, before any work is done.

use std::collections::HashMap;
use std::fs::Metadata;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;

use super::place::resolve;
use crate::{Error, Result};

/// The files of one or more jobs. Give it all that they read, and then all that they write.
///
/// Two paths are one file if links or `..` make them so. Outputs that differ only in letter case
/// count as one too, as they are on Windows and macOS, so that a build works on all three systems.
///
/// ```
/// let mut plan = shbake::write::Plan::default();
/// plan.reads("assets/sun_and_sky.exr");
/// assert!(plan.writes("baked/sky.sh9", "sky").is_ok());
/// assert!(plan.writes("baked/../assets/sun_and_sky.exr", "sky").is_err());
/// ```
#[derive(Debug, Default)]
pub struct Plan {
    inputs: HashMap<Identity, PathBuf>,
    /// Inputs that exist. An output can be one of them only if it has its length and its time, so the
    /// others are never opened.
    unopened: HashMap<(u64, Option<SystemTime>), Vec<PathBuf>>,
    /// With the job of each.
    outputs: HashMap<Identity, PathBuf>,
    hasher: RandomState,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Identity {
    Path(PathBuf),
    /// The hash of an existing file's handle. Thousands of handles could not all stay open.
    File(u64),
}

impl Plan {
    /// Notes an input.
    pub fn reads(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        match path.metadata() {
            Ok(file) if file.is_file() => self
                .unopened
                .entry((file.len(), file.modified().ok()))
                .or_default()
                .push(path.into()),
            _ => self.identify(path),
        }
    }

    fn identify(&mut self, input: &Path) {
        let resolved = resolve(input).unwrap_or_else(|_| input.into());
        for identity in self.file_at(&resolved).into_iter().chain([Identity::Path(resolved)]) {
            self.inputs.insert(identity, input.into());
        }
    }

    fn identify_inputs_like(&mut self, output: io::Result<Metadata>) {
        let alike =
            output.ok().and_then(|file| self.unopened.remove(&(file.len(), file.modified().ok())));
        alike.into_iter().flatten().for_each(|input| self.identify(&input));
    }

    /// Notes the file that standard input comes from, if it is one.
    pub fn reads_stdin(&mut self) {
        let identity = self.file(Handle::stdin());
        self.inputs.extend(identity.map(|identity| (identity, "standard input".into())));
    }

    /// Notes an output of the job with this name. An error is
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument).
    pub fn writes(&mut self, path: impl AsRef<Path>, job: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let resolved = resolve(path).unwrap_or_else(|_| path.into());
        // A device takes any number of writes, and loses nothing by them.
        if resolved.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(());
        }
        self.identify_inputs_like(resolved.metadata());
        let folded = resolved.to_str().map_or(resolved.clone(), |text| text.to_lowercase().into());
        let existing = self.file_at(&resolved);
        self.refuse_input(&Identity::Path(resolved), path)?;
        let mut identities = existing.into_iter().chain([Identity::Path(folded)]);
        identities.try_for_each(|identity| self.claim(identity, path, job.as_ref()))
    }

    /// Notes the file that standard output goes to, if it is one.
    pub fn writes_stdout(&mut self, job: impl AsRef<Path>) -> Result<()> {
        self.identify_inputs_like(Handle::stdout().and_then(|handle| handle.as_file().metadata()));
        let Some(identity) = self.file(Handle::stdout()) else { return Ok(()) };
        self.claim(identity, "standard output".as_ref(), job.as_ref())
    }

    fn claim(&mut self, identity: Identity, path: &Path, job: &Path) -> Result<()> {
        if matches!(identity, Identity::File(_)) {
            self.refuse_input(&identity, path)?;
        }
        let message = match self.outputs.insert(identity, job.into()) {
            None => return Ok(()),
            Some(other) if other == job => {
                "this output would be written twice; give it once".into()
            }
            Some(other) => format!(
                "both {} and {} would write this output; rename one, or bake it to another folder",
                other.display(),
                job.display()
            ),
        };
        Err(Error::invalid(message).in_file(path))
    }

    fn refuse_input(&self, identity: &Identity, path: &Path) -> Result<()> {
        let Some(input) = self.inputs.get(identity) else { return Ok(()) };
        let which = if input == path { String::new() } else { format!(" ({})", input.display()) };
        let message = format!("the output is also an input{which}; choose another name for it");
        Err(Error::invalid(message).in_file(path))
    }

    /// Opening a pipe could block.
    fn file_at(&self, path: &Path) -> Option<Identity> {
        path.is_file().then(|| self.file(Handle::from_path(path)))?
    }

    fn file(&self, handle: io::Result<Handle>) -> Option<Identity> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|m| m.is_file());
        handle.ok().filter(is_file).map(|handle| Identity::File(self.hasher.hash_one(handle)))
    }
}
