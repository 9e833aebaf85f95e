//! `shbake ibl` on a 1k map, beside cmgen where that is installed.
//!
//! `cargo bench --bench ibl`

#[expect(dead_code, reason = "memory is not measured here")]
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use support::{Result, on_gpu, seconds, shbake, write_sky};

const FLAGS: [&str; 5] =
    ["--size 256", "--for filament", "--for babylon", "--size 512", "--size 1024"];

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    write_sky(&scratch.path().join("sky.hdr"), 1024)?;
    let mut cmgen = Command::new("cmgen");
    cmgen.current_dir(scratch.path()).args([
        "-q",
        "-x",
        "out",
        "--format=ktx",
        "--size=256",
        "sky.hdr",
    ]);
    match seconds(&mut cmgen, 3) {
        Ok((time, _)) => println!("cmgen -x out --format=ktx --size=256: {time:.2} s\n"),
        Err(error) => println!("cmgen was not run: {error}\n"),
    }
    println!("| Flags | CPU, s | GPU, s | GPU kernels, ms |\n|---|---|---|---|");
    for flags in FLAGS {
        let arguments: Vec<_> =
            ["ibl", "sky.hdr", "--out-dir=out"].into_iter().chain(flags.split(' ')).collect();
        let call = || shbake(scratch.path(), &arguments);
        let (time, _) = seconds(call().arg("--device=cpu"), 3)?;
        println!("| `{flags}` | {time:.3} | {} |", on_gpu(&mut call())?);
    }
    Ok(())
}
