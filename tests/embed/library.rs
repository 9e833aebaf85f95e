//! The library that these tests were built with, for other programs to link. Building it again for
//! each would take minutes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use super::tools::{kept, run, write};
use crate::support::{Skip, in_project, program};

/// Asks Cargo for this very program, so that it only says where things are.
static RLIB: LazyLock<PathBuf> = LazyLock::new(|| {
    let features =
        [("cli", true), ("gpu", cfg!(feature = "gpu")), ("capi", cfg!(feature = "capi"))];
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--locked", "--no-run", "--test=suite", "--message-format=json"]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    cargo.args((!cfg!(feature = "default")).then_some("--no-default-features"));
    cargo.args(features.iter().filter(|(_, on)| *on).map(|(name, _)| format!("--features={name}")));
    let printed = run(cargo.current_dir(in_project("")));
    let mut messages = printed.lines().filter_map(|line| line.parse::<Value>().ok());
    let is_library = |message: &Value| {
        message["target"]["name"] == "shbake" && message["target"]["kind"][0] == "lib"
    };
    messages.find(is_library).unwrap()["filenames"][0].as_str().unwrap().into()
});

/// The Rust compiler, with `shbake` as a dependency.
pub fn rustc() -> Result<Command, Skip> {
    let option = |name: &str, path: &Path| OsString::from_iter([name.as_ref(), path.as_os_str()]);
    let mut rustc = Command::new(program("rustc")?);
    rustc.args(["--edition=2024", "--extern"]).arg(option("shbake=", &RLIB));
    rustc.arg("-L").arg(option("dependency=", RLIB.parent().unwrap()));
    Ok(rustc)
}

/// The folder of the static and the shared C library.
pub fn for_c() -> Result<PathBuf, Skip> {
    static FOLDER: LazyLock<Result<PathBuf, Skip>> = LazyLock::new(|| {
        if !cfg!(feature = "capi") {
            return Err(Skip::Missing("the capi feature".into()));
        }
        // A library exports the C functions of the crates that it links.
        let folder = kept("c");
        write(&folder.join("wrapper.rs"), "extern crate shbake;");
        let flags = ["wrapper.rs", "--crate-type=staticlib,cdylib"];
        run(rustc()?.args(flags).current_dir(&folder));
        for extension in ["a", "so"] {
            let [from, to] = ["libwrapper", "libshbake"].map(|name| folder.join(name));
            std::fs::rename(from.with_extension(extension), to.with_extension(extension)).unwrap();
        }
        Ok(folder)
    });
    FOLDER.clone()
}
