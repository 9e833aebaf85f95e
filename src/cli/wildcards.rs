//! Windows's shells leave wildcards to the program.

use std::ffi::OsString;

use super::failure::{Failure, Outcome};

/// Only `*` and `?` count, which no name can hold there. `sky[1].hdr`, as browsers name a second
/// download, is that file and never `sky1.hdr`.
pub fn expanded(arguments: Vec<OsString>) -> Outcome<Vec<OsString>> {
    let mut all = Vec::new();
    for argument in arguments {
        match argument.to_str().filter(|_| cfg!(windows)).and_then(matches) {
            Some(found) if found.is_empty() => {
                return Err(Failure::job(argument.as_ref(), "no file matches; check the pattern"));
            }
            found => all.extend(found.unwrap_or(vec![argument])),
        }
    }
    Ok(all)
}

/// `None` for what is no pattern.
fn matches(argument: &str) -> Option<Vec<OsString>> {
    if argument.starts_with('-') || !argument.trim_start_matches(r"\\?\").contains(['*', '?']) {
        return None;
    }
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    let paths = glob::glob_with(&argument.replace('[', "[[]"), options);
    Some(paths.into_iter().flatten().flatten().map(Into::into).collect())
}
