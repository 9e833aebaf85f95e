//! Running other programs, and comparing what they print with the command line.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::command::binary;
use crate::support::in_project;

/// A path that is kept between runs, so that Cargo can reuse what it built from there.
pub fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("embed").join(name)
}

/// Cargo without optimisation, which builds several times sooner.
pub fn cargo(folder: &Path) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", kept("target"));
    cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
    let (stdout, stderr) = (stdout.unwrap(), stderr.unwrap());
    assert!(output.status.success(), "{command:?}: {}\n{stdout}\n{stderr}", output.status);
    stdout
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// Asserts that `printed` is the sample map's coefficients as the command line bakes them.
#[track_caller]
pub fn assert_prints_bake(printed: &str, flags: &[&str]) {
    let mut shbake = Command::new(binary());
    shbake.arg(in_project("assets/sun_and_sky.exr")).args(["--device=cpu", "--format=json"]);
    let json: serde_json::Value = serde_json::from_str(&run(shbake.args(flags))).unwrap();
    let rows: Vec<[f32; 3]> = serde_json::from_value(json["coefficients"].clone()).unwrap();
    let found: Vec<f32> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(found, rows.as_flattened());
}
