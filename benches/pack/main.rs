//! `shbake pack` of 4096 `.sh9` files, beside `cat` of them.
//!
//! `cargo bench --bench pack`. It needs GNU time.

#[expect(dead_code, reason = "it has no use for a GPU or a map")]
#[path = "../support/mod.rs"]
mod support;

use std::process::Command;

use shbake::write::{Engine, Export, Format};
use shbake::{Layout, Lighting, Sh, Shape};
use support::{Result, seconds, seconds_and_memory, shbake};

const RUNS: usize = 21;

fn main() -> Result<()> {
    let (scratch, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let (folder, names) =
        (scratch.path(), Vec::from_iter((0..4096).map(|i| format!("{i:04}.sh9"))));
    for name in &names {
        // A lamp that leaves the far side dark, but never below 0, so that no check can end early.
        let lamp = Sh::directional_light([(); 3].map(|()| random.f32() - 0.5), [3.0, 2.0, 1.0], 3)?;
        let lighting =
            Lighting::new(lamp + Sh::ambient([0.1; 3], 3)?, Shape::new(Layout::Cube, 32, 32));
        std::fs::write(
            folder.join(name),
            Export::new(Format::Sh9).convention(Engine::Bevy).to_bytes(&lighting)?,
        )?;
    }
    let (cat, _) = seconds(Command::new("cat").args(&names).current_dir(folder), RUNS)?;
    println!("`cat` takes {:.1} ms.\n", 1e3 * cat);
    println!("| Output | Milliseconds | Times as long | Peak MiB |\n|---|---:|---:|---:|");
    for output in ["all.sh9", "all.ktx2", "all.json"] {
        let mut pack = shbake(folder, &["pack", "--grid=16,16,16", "-o", output]);
        let (time, memory) = seconds_and_memory(pack.args(&names), RUNS)?;
        println!("| {output} | {:.1} | {:.1} | {memory:.0} |", 1e3 * time, time / cat);
    }
    Ok(())
}
