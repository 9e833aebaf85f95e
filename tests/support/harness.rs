//! Tests are functions that panic to fail and return a [`Skip`] when they cannot run.

use std::env;
use std::path::{Path, PathBuf};

pub use libtest_mimic::Trial;
use libtest_mimic::{Arguments, Completion};

pub type Outcome = Result<(), Skip>;

/// Why a test cannot run here.
#[derive(Clone, Debug)]
pub enum Skip {
    /// A driver or a program that CI installs. With `SHBAKE_NO_SKIP` set, this is a failure.
    Missing(String),
    /// The folder of other people's maps, which is not part of the project.
    NoCorpus,
}

pub fn trial(name: impl Into<String>, test: impl FnOnce() -> Outcome + Send + 'static) -> Trial {
    let name = name.into();
    // The program's own name would start every test's.
    let name = name.strip_prefix(concat!(env!("CARGO_CRATE_NAME"), "::")).unwrap_or(&name);
    Trial::ignorable_test(name, move || match test() {
        Ok(()) => Ok(Completion::Completed),
        Err(Skip::NoCorpus) => Ok(Completion::ignored_with("skipped: SHBAKE_CORPUS is not set")),
        Err(Skip::Missing(what)) if env::var_os("SHBAKE_NO_SKIP").is_some() => {
            Err(format!("cannot run without {what}").into())
        }
        Err(Skip::Missing(what)) => Ok(Completion::ignored_with(format!("skipped: needs {what}"))),
    })
}

/// Lists functions of type `fn() -> Outcome` as tests, named after their module and themselves.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$($crate::support::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
    };
}
pub(crate) use trials;

pub fn joined(modules: impl IntoIterator<Item = Vec<Trial>>) -> Vec<Trial> {
    modules.into_iter().flatten().collect()
}

pub fn run(trials: Vec<Trial>) -> ! {
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

pub fn in_project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folder of real environment maps and their `expected.json`.
pub fn corpus() -> Result<PathBuf, Skip> {
    env::var_os("SHBAKE_CORPUS").map(PathBuf::from).ok_or(Skip::NoCorpus)
}

/// A program on the `PATH`.
pub fn program(name: &str) -> Result<PathBuf, Skip> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(&file))
        .find(|path| path.is_file())
        .ok_or_else(|| Skip::Missing(name.to_owned()))
}

/// Words a message's settings as the command's flags, for tests that look for a remedy in it.
pub fn as_flag(setting: shbake::Setting, value: Option<&str>) -> String {
    format!("--{} {}", setting.name().replace('_', "-"), value.unwrap_or_default())
        .trim_end()
        .into()
}
