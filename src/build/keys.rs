//! The keys that only a project has, and the way out of a wrong one.

use crate::keywords::JobKind;
pub(super) use crate::keywords::keys::{DEVICE, nearest};

/// Those of the whole file.
pub(super) const TOP: &[&str] = &["out-dir", "deny-warnings", "job", "map"];

/// Those of a job that no one map can have.
pub(super) const JOB: &[&str] = &["command", "inputs", "exclude"];

/// Those of any command.
pub(super) fn of_maps() -> Vec<&'static str> {
    JobKind::ALL.iter().flat_map(|kind| kind.keys()).collect()
}

/// The way out of a key that is none of the `known`.
pub(super) fn advice(key: &str, known: &[&str]) -> String {
    let takers = JobKind::ALL.iter().filter(|kind| kind.keys().contains(&key));
    let takers = Vec::from_iter(takers.map(|kind| kind.name())).join(", ");
    let spelled = key.trim_start_matches('-').replace('_', "-").to_lowercase();
    match key {
        "output" => "outputs mirror the inputs' tree, so set `out-dir` and `format`".into(),
        "report" | "depfile" | "quiet" | "verbose" => "give such a flag on the command line".into(),
        _ if takers.is_empty() && !JOB.contains(&key) => {
            format!(
                "the nearest key is `{}`",
                nearest(&spelled, known.iter().copied()).unwrap_or_default()
            )
        }
        _ if takers.is_empty() || !known.contains(&"inputs") => "move it into a [[job]]".into(),
        _ => format!("it is a key of {takers}"),
    }
}
