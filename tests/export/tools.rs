//! Running other programs.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use crate::support::{Skip, program};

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

/// Runs one of the programs in `peers`, and returns the JSON that it printed.
pub fn peer(script: &str, arguments: &[&str]) -> Result<serde_json::Value, Skip> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/export/peers");
    if !folder.join("node_modules").is_dir() {
        return Err(Skip::Missing("`npm ci` in tests/export/peers".into()));
    }
    let arguments = [&["--import", "tsx", script], arguments].concat();
    Ok(serde_json::from_str(&run(program("node")?, &folder, &arguments)).unwrap())
}

/// What an engine draws in headless Chromium for each job, with the maps in `folder` and a snippet of the
/// docs. `peers/page/measure.ts` describes jobs and measurements.
pub fn render(
    page: &str,
    folder: &Path,
    recipe: &str,
    jobs: &serde_json::Value,
) -> Result<serde_json::Value, Skip> {
    std::fs::write(folder.join("jobs.json"), jobs.to_string()).unwrap();
    std::fs::write(folder.join("recipe.js"), recipe).unwrap();
    let chromium = program("chromium")?;
    peer("render.ts", &[chromium.to_str().unwrap(), page, folder.to_str().unwrap()])
}
