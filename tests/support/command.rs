//! Running the binary in a scratch folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use shbake::glam::DVec3;

use super::{Skip, in_project, maps, program};

pub struct Scratch(tempfile::TempDir);

/// `SHBAKE_BIN` lets the tests run on a machine that they were not built on.
pub fn binary() -> PathBuf {
    std::env::var_os("SHBAKE_BIN").map_or(env!("CARGO_BIN_EXE_shbake").into(), Into::into)
}

impl Scratch {
    /// A folder with one small panorama, `sky.hdr`.
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("sky.hdr", maps::radiance(64, 32, 1));
        scratch
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Writes six faces into `folder`, and returns their paths.
    pub fn write_faces(&self, folder: &str) -> Vec<String> {
        let paths = ["px", "nx", "py", "ny", "pz", "nz"].map(|face| format!("{folder}/{face}.hdr"));
        for (seed, path) in (10..).zip(&paths) {
            self.write(path, maps::radiance(8, 8, seed));
        }
        paths.into()
    }

    /// The sorted names in a folder.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments).current_dir(self.0.path()).env_remove("SHBAKE_DEVICE");
        command
    }

    /// A call in which something goes wrong, as `faults.c` describes.
    pub fn with_fault(&self, line: &str, fault: &str, good_calls: u32) -> Result<Command, Skip> {
        static LIBRARY: LazyLock<Result<PathBuf, Skip>> = LazyLock::new(|| {
            if !cfg!(target_os = "linux") {
                return Err(Skip::Missing("Linux's LD_PRELOAD".into()));
            }
            let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libfaults.so");
            let mut compiler = Command::new(program("cc")?);
            compiler.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o"]).arg(&library);
            Ran::expect(compiler.arg(in_project("tests/support/faults.c")).arg("-ldl"), 0);
            Ok(library)
        });
        let mut command = self.command(&words(line));
        command.env("LD_PRELOAD", LIBRARY.clone()?).env("FAULT", fault);
        command.env("GOOD_CALLS", good_calls.to_string());
        Ok(command)
    }

    /// Runs a call that must succeed.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Ran {
        Ran::expect(&mut self.command(arguments), 0)
    }

    /// Runs a call that must exit with `status`, say all of `causes`, and leave the folder as it was.
    pub fn fail(&self, arguments: &[impl AsRef<OsStr>], status: i32, causes: &[&str]) {
        let before = self.list(".");
        let ran = Ran::expect(&mut self.command(arguments), status);
        ran.said(causes);
        assert!(ran.stdout.is_empty());
        assert_eq!(self.list("."), before);
    }
}

pub struct Ran {
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Ran {
    pub fn expect(command: &mut Command, status: i32) -> Self {
        let Output { status: actual, stdout, stderr } = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        assert_eq!(actual.code(), Some(status), "{command:?}\n{stderr}");
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { stdout, stderr }
    }

    pub fn said(&self, phrases: &[&str]) {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "expected {phrase:?} in {:?}", self.stderr);
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The `coefficients` of a JSON object.
pub fn coefficients(json: &serde_json::Value) -> Vec<DVec3> {
    let rows: Vec<[f64; 3]> = serde_json::from_value(json["coefficients"].clone()).unwrap();
    rows.into_iter().map(DVec3::from).collect()
}
