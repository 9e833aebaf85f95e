//! Times whole bakes beside other tools: `cargo bench --bench process -- --help`.
//!
//! The peers are Python packages, so `run.py` does the work. This only hands it the fresh binary.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    // `cargo test --all-targets` runs benchmarks too, without this flag.
    if !env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let status = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/process/run.py"))
        .args(["--shbake", env!("CARGO_BIN_EXE_shbake")])
        .args(["--inputs", concat!(env!("CARGO_TARGET_TMPDIR"), "/process")])
        .args(env::args_os().skip(1).filter(|argument| argument != "--bench"))
        .status();
    match status {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("cannot run python3: {error}");
            ExitCode::FAILURE
        }
    }
}
