//! The files that a job's patterns stand for. A project's paths are text with `/`, the same on every system.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use crate::keywords::wrong_at;
use crate::{Environment, Error, Result};

/// Letter case is ignored as on Windows, and hidden files such as macOS's `._sky.exr` are left out.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// A path as it may be typed, in its one spelling. The project's own folder is empty.
pub(super) fn tidy(path: &str) -> Result<String, &'static str> {
    if path.contains(char::is_control) {
        return Err("a backslash between double quotes is an escape; write paths with /");
    }
    let path = path.replace('\\', "/");
    let parts = path.split('/').filter(|part| !["", "."].contains(part));
    // Two slashes start the name of a server.
    let root = &path[..path.bytes().take(2).take_while(|&byte| byte == b'/').count()];
    Ok(root.to_owned() + &Vec::from_iter(parts).join("/"))
}

pub(super) fn joined<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("/")
}

/// Where a project's path is on the disk.
pub(super) fn on_disk(root: &Path, path: &str) -> PathBuf {
    Some(root.join(path)).filter(|path| !path.as_os_str().is_empty()).unwrap_or(".".into())
}

#[derive(Debug)]
pub(super) struct InputPattern {
    pub text: String,
    pub line: usize,
    pattern: Pattern,
}

impl InputPattern {
    pub fn new(text: &str, line: usize) -> Result<Self> {
        let text = tidy(text).map_err(|cause| wrong_at(line, cause))?;
        let pattern = Pattern::new(&text).map_err(|error| {
            wrong_at(line, format_args!("{text:?} is no pattern: {}", error.msg))
        })?;
        Ok(Self { text, line, pattern })
    }

    /// Whether it names a path, or a folder that the path is in.
    pub fn covers(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders
            .chain([path])
            .any(|path| path == self.text || self.pattern.matches_with(path, MATCHING))
    }

    /// What comes before its first wildcard.
    fn base(&self) -> &str {
        let Some(wildcard) = self.text.find(['*', '?', '[']) else { return &self.text };
        &self.text[..self.text[..wildcard].rfind('/').map_or(0, |slash| slash.max(1))]
    }

    pub fn start(&self, root: &Path) -> PathBuf {
        on_disk(root, self.base())
    }

    /// Its files and its folders of six faces, in order. It does not enter the folder `skipped`.
    pub fn find(&self, root: &Path, skipped: Option<&Path>) -> Result<Vec<String>> {
        // A name may have brackets of its own.
        if self.base() == self.text || on_disk(root, &self.text).exists() {
            let is_there = on_disk(root, &self.text).symlink_metadata().is_ok();
            return Ok(Vec::from_iter(is_there.then(|| self.text.clone())));
        }
        let (start, rest) =
            (self.start(root), self.text[self.base().len()..].trim_start_matches('/'));
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let walk = WalkDir::new(&start)
            .min_depth(1)
            .max_depth(depth)
            .follow_links(true)
            .sort_by_file_name();
        let is_entered = |entry: &walkdir::DirEntry| {
            let is_skipped =
                |skipped| same_file::is_same_file(skipped, entry.path()).unwrap_or(false);
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            !entry.file_type().is_dir() || !(is_hidden || skipped.is_some_and(is_skipped))
        };
        let mut found = Vec::new();
        for entry in walk.into_iter().filter_entry(is_entered) {
            let path = match &entry {
                Ok(entry) => entry.path(),
                Err(error) if error.loop_ancestor().is_some() || !start.exists() => continue,
                // A broken link is an input that fails.
                Err(error) => error.path().unwrap_or(&start),
            };
            if path.is_dir()
                && let Err(error) = entry
            {
                let folder = error.path().unwrap_or(&start).to_owned();
                return Err(Error::reading(error.into()).in_file(folder));
            }
            let parts =
                path.strip_prefix(&start).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            let name = joined([self.base(), &Vec::from_iter(parts).join("/")]);
            let is_map = || !path.is_dir() || Environment::files_at(path).len() == 6;
            if self.pattern.matches_with(&name, MATCHING) && is_map() {
                found.push(name);
            }
        }
        Ok(found)
    }
}
