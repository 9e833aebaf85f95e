//! Standard error: messages, and a progress bar once work has gone on for a while.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use shbake::write::{Finding, Output};
use shbake::{Report, Warning, WarningKind};

use super::failure::Outcome;
use super::flags::as_flag;
use super::ledger::Ledger;

const STEPS: u64 = 1000;

/// Work that ends sooner than this never draws a bar.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

#[derive(Clone)]
pub struct Console {
    verbosity: Verbosity,
    bar: ProgressBar,
    /// What a batch says only once.
    said: Arc<Mutex<HashSet<&'static str>>>,
    ledger: Arc<Mutex<Ledger>>,
    /// The place in that of the job whose messages these are.
    job: Option<usize>,
}

impl Console {
    pub fn new(verbosity: Verbosity) -> Self {
        let bar = if verbosity == Verbosity::Quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(STEPS)
        };
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg}");
        let bar = bar.with_style(style.expect("the template is valid"));
        Self { verbosity, bar, said: Arc::default(), ledger: Arc::default(), job: None }
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs an input's job with a console that keeps its warnings, and notes how it ends.
    pub fn job<T>(&self, input: &Path, work: impl FnOnce(&Self) -> Outcome<T>) -> Outcome<T> {
        let job = self.ledger().place_of(input);
        let outcome = work(&Self { job: Some(job), ..self.clone() });
        let outcome = outcome.map_err(|failure| failure.about_denied(input));
        self.ledger().end_job(job, outcome.as_ref().err());
        outcome
    }

    /// Call when a job has said all, and before it writes these.
    pub fn approve<'a>(&self, outputs: impl IntoIterator<Item = &'a Output>) -> Outcome {
        let (Some(job), mut ledger) = (self.job, self.ledger()) else { return Ok(()) };
        let name = |output: &Output| output.path().to_string_lossy().into_owned();
        ledger.report.inputs[job].outputs = outputs.into_iter().map(name).collect();
        ledger.approve(job)
    }

    pub fn is_verbose(&self) -> bool {
        self.verbosity == Verbosity::Verbose
    }

    pub fn show_progress(&self, fraction: f32, label: impl Display) {
        if !self.bar.is_hidden() && self.bar.elapsed() > PATIENCE {
            self.bar.set_position((fraction * STEPS as f32) as u64);
            self.bar.set_message(label.to_string());
        }
    }

    /// Call before writing to standard output.
    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    pub fn error(&self, message: impl Display) {
        self.say(Verbosity::Quiet, format!("error: {message}"));
    }

    pub fn warn(&self, kind: WarningKind, message: String) {
        self.show_warning(&message);
        self.ledger().warn(self.job, Finding::new(kind.code(), message));
    }

    /// One that the report has already.
    pub fn show_warning(&self, message: impl Display) {
        self.say(Verbosity::Normal, format!("warning: {message}"));
    }

    /// A flag that cannot apply.
    pub fn unused(&self, flag: &'static str, reason: &str) {
        let message = format!("{flag} has no effect, as {reason}");
        if self.is_first(flag) {
            self.show_warning(&message);
        }
        self.ledger().warn(self.job, Finding::new(WarningKind::UnusedOption.code(), message));
    }

    /// How a build is getting on.
    pub fn tell(&self, message: impl Display) {
        self.say(Verbosity::Normal, message.to_string());
    }

    /// How to load the first folder that was written.
    pub fn hint(&self, folder: &Path, steps: impl Display) {
        if self.is_first("hint") {
            self.say(Verbosity::Normal, format!("to load {}: {steps}", folder.display()));
        }
    }

    fn is_first(&self, topic: &'static str) -> bool {
        self.said.lock().is_ok_and(|mut said| said.insert(topic))
    }

    /// Something that was done to an input's light, or could be.
    pub fn note(&self, input: &Path, message: impl Display) {
        self.say(Verbosity::Normal, format!("note: {}: {message}", input.display()));
    }

    pub fn warn_about(&self, input: &Path, warnings: &[Warning]) {
        for warning in warnings {
            let warning = Finding::of_warning(warning, as_flag);
            self.show_warning(format_args!("{}: {}", input.display(), warning.message));
            self.ledger().warn(self.job, warning);
        }
    }

    /// A job's warnings and, with `-v`, what ran it.
    pub fn report(&self, input: &Path, report: &Report) {
        let name = input.display();
        self.warn_about(input, &report.warnings);
        report.notes.iter().for_each(|note| self.note(input, note));
        self.say(Verbosity::Verbose, format!("{name}: ran on {}", report.backend));
        for (kernel, time) in &report.kernel_times {
            self.say(
                Verbosity::Verbose,
                format!("{name}: {kernel}: {:.3} ms on the GPU", time.as_secs_f64() * 1e3),
            );
        }
    }

    fn say(&self, needed: Verbosity, message: String) {
        if self.verbosity < needed {
            return;
        }
        let line = harmless(&message) + "\n";
        // With standard error closed there is nobody left to tell.
        let write = || drop(io::stderr().write_all(line.as_bytes()));
        if self.bar.elapsed() > PATIENCE && self.bar.position() > 0 {
            self.bar.suspend(write)
        } else {
            write()
        }
    }
}

/// File names and headers end up in messages, and must not drive the terminal.
pub fn harmless(message: &str) -> String {
    let mut line = String::new();
    for character in message.chars() {
        if character.is_control() && character != '\n' {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}
