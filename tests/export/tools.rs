//! Running other programs.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

/// Runs a program in a folder and returns its standard output. It must succeed.
#[track_caller]
pub fn run(program: impl AsRef<OsStr>, folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(program);
    let output = command.current_dir(folder).args(arguments).output().unwrap();
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?} failed\n{stdout}\n{stderr}");
    stdout.into_owned()
}

/// Every run of characters that is a number.
pub fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', '\n', '\r', ',', '(', ')']).filter_map(|word| word.parse().ok()).collect()
}
