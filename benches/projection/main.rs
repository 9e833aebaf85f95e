//! The bandwidth of projection and reduction on resident texels, beside PyTorch's plain sum.
//!
//! `cargo bench --bench projection [-- WIDTH]`

use std::process::Command;

use half::f16;
use shbake::glam::Vec3;
use shbake::{BakeOptions, Baker, Device, DeviceOptions, Environment, Pixels, ReadOptions};

const ROUNDS: usize = 41;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let width: u32 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(16384);
    let (height, count) = (width / 2, 3 * width as usize * (width as usize / 2));
    let mut random = fastrand::Rng::with_seed(1);
    let floats: Vec<f32> = (0..count).map(|_| random.f32()).collect();
    let halves: Vec<u16> = floats.iter().map(|&value| f16::from_f32(value).to_bits()).collect();

    println!("| Texels | Reduction | ms | GB/s | Plain sum, GB/s | Share | Off the CPU by |");
    println!("|---|---|---|---|---|---|---|");
    let maps = [
        ("half", Pixels::rgb_f16(width, height, &halves), 2 * count),
        ("float", Pixels::rgb_f32(width, height, &floats), 4 * count),
    ];
    for (name, pixels, bytes) in maps {
        let environment = Environment::from_pixels(pixels, &ReadOptions::default())?;
        let on_cpu = baker(Device::Cpu, false)?.bake(&environment, &BakeOptions::default())?;
        let peer = plain_sum_seconds(bytes);
        for (path, no_subgroups) in [("subgroups", false), ("shared memory", true)] {
            let (mut times, sh) = baker(Device::Gpu, no_subgroups)?
                .__time_resident_projection(&environment, ROUNDS)?;
            times.sort();
            let seconds = times.get(ROUNDS / 2).ok_or("this GPU has no timestamps")?.as_secs_f64();
            let pairs = sh.coefficients().iter().zip(on_cpu.sh().coefficients());
            let differences =
                pairs.map(|(&a, &b)| (Vec3::from(a) - Vec3::from(b)).abs().max_element());
            let error = differences.fold(0.0, f32::max) / on_cpu.sh().coefficients()[0][0];
            let rate = |seconds: f64| bytes as f64 / seconds / 1e9;
            let beside = peer.map_or("not run | -".into(), |peer| {
                format!("{:.0} | {:.0}%", rate(peer), 100.0 * peer / seconds)
            });
            println!(
                "| {name} | {path} | {:.3} | {:.0} | {beside} | {error:.0e} |",
                seconds * 1e3,
                rate(seconds)
            );
        }
    }
    println!("\n{}", DeviceOptions::default().adapters().first().ok_or("no GPU")?);
    Ok(())
}

fn baker(device: Device, no_subgroups: bool) -> Result<Baker> {
    let mut options = DeviceOptions::default();
    (options.device, options.no_subgroups) = (device, no_subgroups);
    Ok(Baker::new(&options)?)
}

/// `None` without PyTorch on CUDA.
fn plain_sum_seconds(bytes: usize) -> Option<f64> {
    let output = Command::new("python3")
        .args(["-c", include_str!("plain_sum.py"), &bytes.to_string()])
        .output()
        .ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
