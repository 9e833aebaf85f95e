//! `shbake build` of many 4k maps, beside one batch of the same maps.
//!
//! `cargo bench --bench build [-- COUNT]`. Each map takes 25 MB of the temporary folder.

#[expect(dead_code, reason = "it has no use for a GPU")]
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use shbake::write::{JobStatus, RunReport};
use support::{Result, seconds, shbake, write_sky};

const ROUNDS: usize = 5;

fn main() -> Result<()> {
    let count: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(200);
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let maps = Vec::from_iter((0..count).map(|i| format!("{i}.hdr")));
    write_sky(&folder.join(&maps[0]), 4096)?;
    for map in &maps[1..] {
        fs::copy(folder.join(&maps[0]), folder.join(map))?;
        fs::File::open(folder.join(map))?.sync_all()?;
    }
    fs::write(folder.join("shbake.toml"), "[[job]]\ninputs = ['*.hdr']")?;
    let build = || seconds(&mut shbake(folder, &["build", "-q"]), 1).map(|(time, _)| time);

    // They take turns, so that a change in the machine's speed affects both alike.
    let (mut batches, mut firsts, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        fs::remove_dir_all(folder.join("baked")).ok();
        batches.push(seconds(shbake(folder, &["-q", "--out-dir=baked"]).args(&maps), 1)?.0);
        fs::remove_dir_all(folder.join("baked"))?;
        firsts.push(build()?);
        idle.push(build()?);
    }
    write_sky(&folder.join(&maps[0]), 4000)?;
    let (changed, _) = seconds(&mut shbake(folder, &["build", "-q", "--report=report.json"]), 1)?;
    let baked =
        RunReport::from_json(&fs::read(folder.join("report.json"))?)?.count(JobStatus::Baked);

    let [batch, first, idle] = [batches, firsts, idle].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!("| {count} maps of 4k | Seconds | Of the batch's time |\n|---|---:|---:|");
    let one = format!("One map changed, {baked} baked");
    for (name, time) in
        [("A batch", batch), ("A first build", first), ("Nothing to do", idle), (&one, changed)]
    {
        println!("| {name} | {time:.3} | {:.3} |", time / batch);
    }
    Ok(())
}
