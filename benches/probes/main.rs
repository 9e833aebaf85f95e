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
use shbake::gpu::wgpu::CommandEncoder;
use shbake::write::Convention;

use cub::Cub;
use gpu::Gpu;
use scenes::{Kind, Scene};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const RUNS: u32 = 41;
/// Between two timestamps, which hides what those cost. PyTorch's sum is timed in this way too.
const CALLS_IN_A_ROW: u32 = 10;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let context = Context::new(&gpu.device, &gpu.queue)?;
    let no_subgroups = ContextOptions::default().subgroups(false);
    let shared = Context::with_options(&gpu.device, &gpu.queue, no_subgroups)?;
    println!("{}", gpu.heading(context.path()));
    println!("Medians of {RUNS} runs.\n");
    println!(
        "| Source | µs | No subgroups, µs | In a row, µs | Plain sum, µs | Share | In a row | Off the CPU by |"
    );
    println!("|---|---|---|---|---|---|---|---|");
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
        for (context, calls) in [(&context, 1), (&shared, 1), (&context, CALLS_IN_A_ROW)] {
            let projector = Projector::new(context);
            let record = |encoder: &mut CommandEncoder| {
                (0..calls).try_for_each(|_| {
                    projector.record(
                        encoder,
                        &scene.source(),
                        output.slice(..),
                        Convention::default(),
                    )
                })
            };
            seconds.push(gpu.time_when_warm(record)? / f64::from(calls));
            error = scene.error(&gpu.download(&output)?).max(error);
        }
        assert!(error < 1e-5, "{name} is off the CPU by {error}");
        let [alone, shared, in_a_row] = [0, 1, 2].map(|index| seconds[index] * 1e6);
        // A smaller texture stays in the cache, so its time is not one of bandwidth.
        let plain = (scene.bytes > 1 << 27).then(|| plain_sum(scene.bytes as u32)).flatten();
        let shares = plain.map(|seconds| seconds * 1e6).map_or("- | - | -".into(), |plain| {
            format!("{plain:.1} | {:.0}% | {:.0}%", 100.0 * plain / alone, 100.0 * plain / in_a_row)
        });
        println!("| {name} | {alone:.1} | {shared:.1} | {in_a_row:.1} | {shares} | {error:.0e} |");
    }
    Ok(())
}

/// The seconds of the faster of CUB's and PyTorch's sums of so many bytes.
fn plain_sum(bytes: u32) -> Option<f64> {
    let of_cub = Cub::measure(&[bytes / 4]).and_then(|cub| cub.seconds("reduce", bytes / 4));
    [of_cub, pytorch_sum(bytes)].into_iter().flatten().reduce(f64::min)
}

/// `None` without PyTorch on CUDA.
fn pytorch_sum(bytes: u32) -> Option<f64> {
    let script = include_str!("plain_sum.py");
    let output = Command::new("python3").args(["-c", script, &bytes.to_string()]).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
