//! `--out-dir`: every input is a job of its own, and a bad one does not stop the others.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use shbake::{Environment, ReadOptions};

use super::console::Console;
use super::depfile::Rule;
use super::failure::{Failure, Outcome};
use super::files::Files;
use super::input::{Input, Paths};

/// Jobs share the baker's threads. A few at once fill the gaps while one opens or writes a file
/// or waits for the GPU, and the bound keeps memory flat.
fn jobs_at_once() -> usize {
    thread::available_parallelism().map_or(1, |cores| cores.get() / 2).clamp(4, 8)
}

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
    for siblings in
        by_folder.values().filter(|siblings| Environment::are_one_cube(siblings, options))
    {
        console.warn(format_args!(
            "{} and five more look like one cube's faces, but --out-dir bakes each input on its own; give their folder instead",
            siblings[0].display()
        ));
    }
    Ok(paths.inputs.iter().cloned().map(Input::Path).collect())
}

pub fn run(
    inputs: &[Input],
    files: &Files,
    console: &Console,
    job: impl Fn(&Input) -> Outcome<Rule> + Sync,
) -> Outcome {
    let (started, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let worker = || {
        let mut rules = Vec::new();
        loop {
            let index = started.fetch_add(1, Ordering::Relaxed);
            let Some(input) = inputs.get(index) else { return rules };
            match job(input) {
                Ok(rule) => rules.push((index, rule)),
                Err(failure) => console.error(failure),
            }
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            console.show_progress(
                done as f32 / inputs.len() as f32,
                format_args!("{done}/{}", inputs.len()),
            );
        }
    };
    if let [input] = inputs {
        return files.finish(&[job(input)?]);
    }
    let rules: BTreeMap<usize, Rule> = thread::scope(|scope| {
        let workers: Vec<_> =
            (0..jobs_at_once().min(inputs.len())).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .flat_map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    });
    let failed = inputs.len() - rules.len();
    if failed > 0 {
        let others = if rules.is_empty() { "" } else { "; the others were written" };
        return Err(Failure::jobs(format!("{failed} of {} inputs failed{others}", inputs.len())));
    }
    files.finish(&rules.into_values().collect::<Vec<_>>())
}
