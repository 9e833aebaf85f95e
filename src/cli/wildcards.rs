//! Windows's shells leave wildcards to the program.

use std::ffi::OsString;

/// Only `*` and `?` count, which no name can hold there. `sky[1].hdr`, as browsers name a second
/// download, is that file and never `sky1.hdr`.
pub fn arguments() -> Vec<OsString> {
    let expand = |argument: OsString| {
        let found = argument.to_str().filter(|_| cfg!(windows)).and_then(matches);
        found.filter(|found| !found.is_empty()).unwrap_or(vec![argument])
    };
    std::env::args_os().flat_map(expand).collect()
}

fn matches(argument: &str) -> Option<Vec<OsString>> {
    if argument.starts_with('-') || !argument.trim_start_matches(r"\\?\").contains(['*', '?']) {
        return None;
    }
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    let paths = glob::glob_with(&argument.replace('[', "[[]"), options).ok()?;
    Some(paths.flatten().map(Into::into).collect())
}
