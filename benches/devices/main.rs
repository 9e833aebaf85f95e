//! Whole processes on the CPU, on a GPU, and on what `--device auto` chooses.
//!
//! `cargo bench --bench devices`. It needs a hardware GPU.

#[expect(dead_code, reason = "neither memory nor kernels are measured here")]
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use shbake::DeviceOptions;
use support::{Result, seconds, shbake, write_sky};

/// Each with its number of runs.
const JOBS: [(&str, usize); 9] = [
    ("8k.hdr -o env.sh9", 5),
    ("ibl 1k.hdr --out-dir out", 5),
    ("ibl 4k.hdr --out-dir out", 5),
    ("ibl 4k.hdr --out-dir out --texel-format bc6h", 5),
    ("ibl 8k.hdr --out-dir out", 5),
    ("ibl 8k.hdr --out-dir out --texel-format bc6h", 5),
    ("ibl 8k.hdr --out-dir out --extract-sun", 3),
    ("convert 8k.hdr --to cross -o cross.hdr", 3),
    ("ibl @fifty-4k --out-dir batch --texel-format bc6h", 1),
];

fn main() -> Result<()> {
    let adapter = DeviceOptions::default().adapters().into_iter().find(|adapter| !adapter.software);
    println!("{}\n", adapter.ok_or("there is no hardware GPU")?);
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    for size in [1, 4, 8] {
        write_sky(&folder.join(format!("{size}k.hdr")), 1024 * size)?;
    }
    let names = Vec::from_iter((0..50).map(|number| format!("{number}.hdr")));
    for name in &names {
        fs::copy(folder.join("4k.hdr"), folder.join(name))?;
    }
    fs::write(folder.join("fifty-4k"), names.join("\n"))?;

    println!("| Job | CPU, s | GPU, s | `auto`, s |\n|---|---|---|---|");
    for (job, runs) in JOBS {
        let time = |device: &str| {
            let mut call = shbake(folder, &Vec::from_iter(job.split(' ')));
            seconds(call.args(["-q", "--device", device]), runs).map(|(time, _)| time)
        };
        println!("| `{job}` | {:.3} | {:.3} | {:.3} |", time("cpu")?, time("gpu")?, time("auto")?);
    }
    Ok(())
}
