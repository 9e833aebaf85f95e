//! `ibl` and `convert` at the sizes that artists use, on the CPU.
//!
//! `cargo bench --bench large`. It needs GNU time, and cmgen for the yardstick: its 256² IBL of the
//! 8k map.

#[expect(dead_code, reason = "the GPU is not timed here")]
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use support::{Result, seconds, seconds_and_memory, shbake, write_sky};

const JOBS: [&str; 11] = [
    "ibl 1k.hdr --out-dir out",
    "ibl 4k.hdr --out-dir out --texel-format bc6h",
    "ibl 8k.hdr --out-dir out",
    "ibl 8k.hdr --out-dir out --skybox-size 256",
    "ibl 8k.hdr --out-dir out --for babylon",
    "ibl 8k.hdr --out-dir out --size 1024",
    "ibl 16k.hdr --out-dir out",
    "convert 8k.hdr --to cross -o cross.hdr",
    "convert 8k.hdr --to cross -o cross.exr",
    "convert 16k.hdr --to cross -o cross.hdr",
    "convert 16k.hdr --to cross -o cross.exr",
];

fn main() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    for size in [1, 4, 8, 16] {
        write_sky(&folder.join(format!("{size}k.hdr")), 1024 * size)?;
    }
    let mut cmgen = Command::new("cmgen");
    cmgen.current_dir(folder).args("-q -x peer --format=ktx --size=256 8k.hdr".split(' '));
    let (yardstick, _) = seconds(&mut cmgen, 3)?;
    println!("cmgen -x peer --format=ktx --size=256 8k.hdr: {yardstick:.2} s\n");
    println!("| Job | Seconds | Times as fast | Peak MiB |\n|---|---|---|---|");
    for job in JOBS {
        let mut call = shbake(folder, &Vec::from_iter(job.split(' ')));
        let (time, peak) = seconds_and_memory(call.args(["-q", "--device=cpu"]), 3)?;
        println!("| `{job}` | {time:.2} | {:.1} | {peak:.0} |", yardstick / time);
    }
    Ok(())
}
