//! The GPU time of projecting RGBA16F textures, beside the plain sum of as many bytes.
//!
//! `cargo bench --bench probes`. The plain sum is the faster of the library's own reduction and
//! PyTorch's, where that is installed.

#[path = "../primitives/gpu.rs"]
mod gpu;
mod scenes;

use std::process::Command;

use shbake::gpu::primitives::{Context, ContextOptions, Monoid, Reduce};
use shbake::gpu::probes::{PROBE_SIZE, Projector};
use shbake::write::Convention;

use gpu::Gpu;
use scenes::{Kind, Scene};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const RUNS: u32 = 41;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let context = Context::new(&gpu.device, &gpu.queue)?;
    let no_subgroups = ContextOptions::default().subgroups(false);
    let shared = Context::with_options(&gpu.device, &gpu.queue, no_subgroups)?;
    let large_cube = 6 * 2048 * 2048 * 8;
    let sums = [Some(own_sum(&gpu, &context, large_cube)?), pytorch_sum(large_cube)];
    let rates = sums.map(|seconds| seconds.map(|seconds| large_cube as f64 / seconds / 1e9));
    let plain_sum = rates.into_iter().flatten().fold(0.0, f64::max);
    let [own, pytorch] =
        rates.map(|rate| rate.map_or("not run".into(), |r| format!("{r:.0} GB/s")));
    println!(
        "{}, {} {}, {}",
        gpu.info.name,
        gpu.info.backend,
        gpu.info.driver_info,
        context.path()
    );
    println!("Plain sum: {own}; PyTorch's: {pytorch}. Medians of {RUNS} runs.\n");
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
        let (share, [fast, shared]) = (100.0 * rate / plain_sum, [0, 1].map(|i| seconds[i] * 1e6));
        println!("| {name} | {fast:.1} | {shared:.1} | {rate:.0} | {share:.0}% | {error:.0e} |");
    }
    Ok(())
}

fn own_sum(gpu: &Gpu, context: &Context, bytes: u64) -> Result<f64> {
    let (count, total) = (bytes as u32 / 16, gpu.buffer(16));
    let items = gpu.upload(&Vec::from_iter((0..4 * count).map(|index| index as f32)));
    let reduce = Reduce::new(context, &Monoid::sum::<[f32; 4]>());
    gpu.time(&[], |encoder| reduce.record(encoder, items.slice(..), total.slice(..), count))
}

/// `None` without PyTorch on CUDA.
fn pytorch_sum(bytes: u64) -> Option<f64> {
    let script = include_str!("../projection/plain_sum.py");
    let output = Command::new("python3").args(["-c", script, &bytes.to_string()]).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
