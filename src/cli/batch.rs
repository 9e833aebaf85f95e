//! `--out-dir`: every input is a job of its own, and a bad one does not stop the others.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use shbake::{Environment, ReadOptions, WarningKind, run_batch};

use super::console::Console;
use super::depfile::Rule;
use super::failure::{Failure, Outcome};
use super::files::Files;
use super::input::{Input, Paths};

/// One for each path.
pub fn inputs(paths: &Paths, options: &ReadOptions, console: &Console) -> Outcome<Vec<Input>> {
    if paths.inputs.iter().any(|path| path == "-") {
        return Err(Failure::usage(
            "standard input has no name to give its output; use -o in place of --out-dir",
        ));
    }
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for path in &paths.inputs {
        by_folder.entry(path.parent()).or_default().push(path.clone());
    }
    for siblings in by_folder.values().filter(|siblings| {
        Environment::are_faces(siblings) && Environment::are_one_cube(siblings, options)
    }) {
        console.warn(WarningKind::Inputs, format!(
            "{} and five more look like one cube's faces, but --out-dir bakes each input on its own; give their folder instead",
            siblings[0].display()
        ));
    }
    Ok(paths.inputs.iter().cloned().map(Input::Path).collect())
}

/// Runs each input's job, and tells of those that fail.
pub fn each<T: Send>(
    inputs: &[Input],
    console: &Console,
    job: impl Fn(&Input, &Console) -> Outcome<T> + Sync,
) -> Vec<Outcome<T>> {
    let finished = AtomicUsize::new(0);
    run_batch(inputs, |input| {
        let outcome = console.job(input.name(), |console| job(input, console));
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        console.show_progress(
            done as f32 / inputs.len() as f32,
            format_args!("{done}/{}", inputs.len()),
        );
        outcome.inspect_err(|failure| console.error(failure))
    })
}

pub fn run(
    inputs: &[Input],
    files: &Files,
    console: &Console,
    job: impl Fn(&Input, &Console) -> Outcome<Rule> + Sync,
) -> Outcome {
    if let [input] = inputs {
        return files.finish(&[console.job(input.name(), |console| job(input, console))?]);
    }
    let rules = Vec::from_iter(each(inputs, console, job).into_iter().flatten());
    let failed = inputs.len() - rules.len();
    if failed > 0 {
        let others = if rules.is_empty() { "" } else { "; the others were written" };
        return Err(Failure::jobs(format!("{failed} of {} inputs failed{others}", inputs.len())));
    }
    files.finish(&rules)
}
