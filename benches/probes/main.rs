//! The GPU time of projecting RGBA16F textures, beside the plain sum of as many bytes.
//!
//! `cargo bench --bench probes`. The plain sum is the faster of CUB's and PyTorch's, where they are
//! installed.

#[path = "../primitives/cub.rs"]
mod cub;
#[expect(dead_code, reason = "no buffer is uploaded here")]
#[path = "../primitives/gpu.rs"]
mod gpu;
mod scenes;

use std::process::Command;

use shbake::gpu::primitives::{Context, ContextOptions};
use shbake::gpu::probes::{PROBE_SIZE, Projector};
use shbake::write::Convention;

use cub::Cub;
use gpu::Gpu;
use scenes::{Kind, Scene};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const RUNS: u32 = 41;
const LARGE_CUBE_BYTES: u32 = 6 * 2048 * 2048 * 8;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let context = Context::new(&gpu.device, &gpu.queue)?;
    let no_subgroups = ContextOptions::default().subgroups(false);
    let shared = Context::with_options(&gpu.device, &gpu.queue, no_subgroups)?;
    let cub = Cub::measure(&[LARGE_CUBE_BYTES / 4]);
    let of_cub = cub.as_ref().and_then(|cub| cub.seconds("reduce", LARGE_CUBE_BYTES / 4));
    let rates = [of_cub, pytorch_sum(LARGE_CUBE_BYTES)]
        .map(|seconds| seconds.map(|seconds| f64::from(LARGE_CUBE_BYTES) / seconds / 1e9));
    let plain_sum = rates.into_iter().flatten().reduce(f64::max);
    let [of_cub, of_pytorch] =
        rates.map(|rate| rate.map_or("not run".into(), |rate| format!("{rate:.0} GB/s")));
    println!(
        "{}, {} {}, {}",
        gpu.info.name,
        gpu.info.backend,
        gpu.info.driver_info,
        context.path()
    );
    println!("CUB's sum: {of_cub}; PyTorch's: {of_pytorch}. Medians of {RUNS} runs.\n");
    println!("| Source | µs | No subgroups, µs | GB/s | Of the plain sum | Off the CPU by |");
    println!("|---|---|---|---|---|---|");
    for (name, kind, size) in [
        ("cube of 256²", Kind::Cube, 256),
        ("cube of 2048²", Kind::Cube, 2048),
        ("atlas of 4096 probes of 32²", Kind::Atlas, 32),
        ("atlas of 4096 probes of 8²", Kind::Atlas, 8),
        ("panorama of 8192 × 4096", Kind::Panorama, 4096),
    ] {
        let scene = Scene::new(&gpu, kind, size)?;
        let output = gpu.buffer(PROBE_SIZE * scene.on_cpu.len() as u64);
        let (mut error, mut seconds) = (0.0, Vec::new());
        for projector in [&context, &shared].map(Projector::new) {
            seconds.push(gpu.time(&[], |encoder| {
                projector.record(encoder, &scene.source(), output.slice(..), Convention::default())
            })?);
            error = scene.error(&gpu.download(&output)?).max(error);
        }
        assert!(error < 1e-5, "{name} is off the CPU by {error}");
        let rate = scene.bytes as f64 / seconds[0] / 1e9;
        let share = plain_sum.map_or("-".into(), |sum| format!("{:.0}%", 100.0 * rate / sum));
        let [fast, shared] = [seconds[0] * 1e6, seconds[1] * 1e6];
        println!("| {name} | {fast:.1} | {shared:.1} | {rate:.0} | {share} | {error:.0e} |");
    }
    Ok(())
}

/// `None` without PyTorch on CUDA.
fn pytorch_sum(bytes: u32) -> Option<f64> {
    let script = include_str!("../projection/plain_sum.py");
    let output = Command::new("python3").args(["-c", script, &bytes.to_string()]).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
