//! A batch of 1k maps beside a loop over cmgen, and the batch's memory as it grows.
//!
//! `cargo bench --bench batch [-- COUNT]`. Needs cmgen and GNU time.

#[expect(dead_code, reason = "batches are timed with their memory")]
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use half::f16;
use support::{Result, sky, write_sky};

const WIDTH: usize = 1024;

fn main() -> Result<()> {
    let count: usize = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(200);
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    println!(
        "| {count} maps | cmgen loop, s | shbake, s | Faster by | MiB for a tenth | MiB for all |"
    );
    println!("|---|---|---|---|---|---|");
    let radiance = folder.join("sky.hdr");
    write_sky(&radiance, WIDTH)?;
    for (kind, first) in [(".hdr", radiance), ("half ZIP EXR", write_exr(folder)?)] {
        let maps: Vec<_> = (0..count)
            .map(|i| {
                first
                    .with_file_name(format!("{i}"))
                    .with_extension(first.extension().unwrap_or_default())
            })
            .collect();
        maps.iter().try_for_each(|map| fs::copy(&first, map).map(drop))?;

        let started = Instant::now();
        for map in &maps {
            let mut cmgen = Command::new("cmgen");
            cmgen.args(["--quiet", "--sh=3", "--sh-output=sh.txt"]).arg(map);
            succeed(cmgen.current_dir(folder))?;
        }
        let peer = started.elapsed().as_secs_f64();

        let (_, small_memory) = batch(&maps[..count.div_ceil(10)], folder)?;
        let mut runs = (0..3).map(|_| batch(&maps, folder)).collect::<Result<Vec<_>>>()?;
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, memory) = runs[1];
        let ratio = peer / seconds;
        println!(
            "| {kind} | {peer:.1} | {seconds:.2} | {ratio:.0}× | {small_memory:.0} | {memory:.0} |"
        );
        maps.iter().try_for_each(fs::remove_file)?;
    }
    Ok(())
}

/// The seconds and the peak MiB of one batch.
fn batch(maps: &[PathBuf], folder: &Path) -> Result<(f64, f64)> {
    let mut command = Command::new("time");
    let shbake = std::env::var_os("SHBAKE_BIN").unwrap_or(env!("CARGO_BIN_EXE_shbake").into());
    command.args(["--format=%M", "--output=peak.txt"]).arg(shbake);
    command.args(maps).args(["--quiet", "--out-dir=baked"]).current_dir(folder);
    let started = Instant::now();
    succeed(&mut command)?;
    let seconds = started.elapsed().as_secs_f64();
    let kibibytes: f64 = fs::read_to_string(folder.join("peak.txt"))?.trim().parse()?;
    Ok((seconds, kibibytes / 1024.0))
}

fn succeed(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.stdout(Stdio::null()).status();
    match status.map_err(|error| format!("cannot run {program}: {error}"))? {
        status if status.success() => Ok(()),
        status => Err(format!("{program} ended with {status}").into()),
    }
}

fn write_exr(folder: &Path) -> Result<PathBuf> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
    let (path, texels) = (folder.join("sky.exr"), sky(WIDTH));
    // Four stops down, the sun fits a half float.
    let texel = |Vec2(x, y): Vec2<usize>| -> (f16, f16, f16) {
        texels[y * WIDTH + x].0.map(|value| f16::from_f32(value / 16.0)).into()
    };
    let channels = SpecificChannels::rgb(texel);
    let image =
        Image::from_encoded_channels((WIDTH, WIDTH / 2), Encoding::SMALL_LOSSLESS, channels);
    image.write().to_file(&path)?;
    Ok(path)
}
