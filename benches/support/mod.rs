//! What the benchmarks of whole commands share: a map with a sun, and a stopwatch.

use std::f32::consts::{PI, TAU};
use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use image::Rgb;
use image::codecs::hdr::HdrEncoder;
use shbake::DeviceOptions;
use shbake::glam::Vec3;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A panorama with a sun of real size, and the 2% of noise that a photograph has.
pub fn sky(width: usize) -> Vec<Rgb<f32>> {
    let (height, mut random) = (width / 2, fastrand::Rng::with_seed(1));
    let sun = Vec3::new(0.7, 0.5, 0.5).normalize();
    let texel = |i: usize| {
        let (u, v) = ((i % width) as f32 / width as f32, (i / width) as f32 / height as f32);
        let ((sin, cos), around) = ((PI * v).sin_cos(), (TAU * (u - 0.5)).sin_cos());
        let from_sun = Vec3::new(sin * around.1, cos, sin * around.0).distance(sun);
        let sky = (3.0 * (1.0 - v) + (9.0 * u).sin() * (7.0 * v).cos()).exp2();
        let level =
            sky + 200.0 * (-40.0 * from_sun).exp() + if from_sun < 0.0047 { 5e5 } else { 0.0 };
        Rgb([0.5, 0.7, 1.0].map(|tint| tint * level * (1.0 + 0.07 * (random.f32() - 0.5))))
    };
    (0..width * height).map(texel).collect()
}

/// The [`sky`] as a Radiance file.
pub fn write_sky(path: &Path, width: usize) -> Result<()> {
    Ok(HdrEncoder::new(BufWriter::new(File::create(path)?)).encode(
        &sky(width),
        width,
        width / 2,
    )?)
}

/// `SHBAKE_BIN` lets a benchmark run on a machine that it was not built on.
pub fn shbake(folder: &Path, arguments: &[&str]) -> Command {
    let binary = std::env::var_os("SHBAKE_BIN").unwrap_or(env!("CARGO_BIN_EXE_shbake").into());
    let mut command = Command::new(binary);
    command.current_dir(folder).args(arguments);
    command
}

/// The median time of some whole runs, and what the last one said on standard error.
pub fn seconds(command: &mut Command, runs: usize) -> Result<(f64, String)> {
    let (mut times, mut said) = (Vec::new(), String::new());
    for _ in 0..runs {
        let started = Instant::now();
        let output = command.stdout(Stdio::null()).output()?;
        times.push(started.elapsed().as_secs_f64());
        said = String::from_utf8_lossy(&output.stderr).into();
        if !output.status.success() {
            return Err(format!("{command:?} failed: {said}").into());
        }
    }
    times.sort_by(f64::total_cmp);
    Ok((times[runs / 2], said))
}

/// As [`seconds`], with the peak MiB of the last run by GNU time.
pub fn seconds_and_memory(command: &Command, runs: usize) -> Result<(f64, f64)> {
    let mut measured = Command::new("time");
    measured.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    let (time, said) =
        seconds(measured.current_dir(command.get_current_dir().unwrap_or(".".as_ref())), runs)?;
    Ok((time, said.lines().last().unwrap_or_default().parse::<f64>()? / 1024.0))
}

/// The whole-process seconds on a hardware GPU and its kernels' times, as two cells of a table.
pub fn on_gpu(command: &mut Command) -> Result<String> {
    if DeviceOptions::default().adapters().iter().all(|adapter| adapter.software) {
        return Ok("no GPU | -".into());
    }
    let (seconds, said) = seconds(command.args(["--device=gpu", "-v"]), 3)?;
    let kernels =
        said.lines().filter_map(|line| line.strip_suffix(" ms on the GPU")?.split_once(": "));
    let kernels: Vec<_> = kernels.map(|(_, kernel)| kernel.replace(':', "")).collect();
    Ok(format!("{seconds:.3} | {}", kernels.join(", ")))
}
