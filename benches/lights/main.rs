//! The commands that find lights, beside a plain bake of the same .hdr file.
//!
//! `cargo bench --bench lights [-- WIDTH]`

#[expect(dead_code, reason = "memory is not measured here")]
#[path = "../support/mod.rs"]
mod support;

use support::{Result, on_gpu, seconds, shbake, write_sky};

const COMMANDS: [&str; 8] = [
    "bake",
    "info",
    "bake --extract-sun",
    "bake --clamp 100",
    "bake --clamp-percentile 99.9",
    "lights --count 256",
    "lights --count 4096",
    "cdf -o -",
];

fn main() -> Result<()> {
    let width = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(8192);
    let scratch = tempfile::tempdir()?;
    write_sky(&scratch.path().join("sky.hdr"), width)?;
    println!(
        "| Command | CPU, s | Plain bakes | GPU, s | GPU kernels, ms |\n|---|---|---|---|---|"
    );
    let mut plain = None;
    for command in COMMANDS {
        let arguments: Vec<_> = command.split(' ').chain(["sky.hdr"]).collect();
        let call = || shbake(scratch.path(), &arguments);
        let (time, _) = seconds(call().arg("--device=cpu"), 9)?;
        let ratio = time / *plain.get_or_insert(time);
        println!("| `{command}` | {time:.3} | {ratio:.1} | {} |", on_gpu(&mut call())?);
    }
    Ok(())
}
