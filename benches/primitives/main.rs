//! Times the GPU primitives on `u32` items, beside CUB where `nvcc` is on the `PATH`.
//!
//! `cargo bench --bench primitives [-- POWER...]` takes 2^POWER items, by default 20, 25 and 27.

mod cub;
#[expect(dead_code, reason = "CUB's process keeps the GPU warm here")]
mod gpu;
mod jobs;

use std::env;

use shbake::gpu::primitives::{Context, ContextOptions};

use cub::Cub;
use gpu::Gpu;
use jobs::{Input, JOBS};

type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

const RUNS: u32 = 21;

fn main() -> Result<()> {
    let counts = counts()?;
    let gpu = Gpu::open()?;
    let context = Context::new(&gpu.device, &gpu.queue)?;
    let no_subgroups = ContextOptions::default().subgroups(false);
    let shared = Context::with_options(&gpu.device, &gpu.queue, no_subgroups)?;
    let cub = Cub::measure(&counts);
    let info = &gpu.info;
    println!("{}, {} {}, {}", info.name, info.backend, info.driver_info, context.path());
    println!("10⁹ items a second, median of {RUNS} runs");
    for count in counts {
        let title = format!("2^{}", count.ilog2());
        println!(
            "\n{title:<12} {:>8} {:>13} {:>8} {:>7}",
            "shbake", "no subgroups", "CUB", "share"
        );
        if 4 * u64::from(count) > gpu.device.limits().max_storage_buffer_binding_size {
            println!("skipped: past the device's largest binding");
            continue;
        }
        let (input, speed) = (Input::new(&gpu, count), |seconds| f64::from(count) / seconds / 1e9);
        let of_cub = |job| cub.as_ref()?.seconds(job, count).map(speed);
        if let Some(copy) = of_cub("copy") {
            println!("{:<35} {copy:>8.2}", "plain copy");
        }
        for (name, job, targets) in JOBS {
            let (ours, on_shared) = (speed(job(&input, &context)?), speed(job(&input, &shared)?));
            print!("{name:<12} {ours:>8.2} {on_shared:>13.2}");
            if let Some(theirs) = of_cub(name) {
                let share = 100.0 * ours / theirs;
                print!(" {theirs:>8.2} {share:>6.0}%");
                if let Some(&(_, target)) = targets.iter().find(|(power, _)| count == 1 << power) {
                    print!("  {} {target}%", if share >= target { "meets" } else { "MISSES" });
                }
            }
            println!();
        }
    }
    Ok(())
}

fn counts() -> Result<Vec<u32>> {
    let count = |power: String| match power.parse::<u32>() {
        Ok(power @ 16..=29) => Ok(1 << power),
        _ => Err(format!("`{power}` is not a power from 16 to 29")),
    };
    let powers = env::args().skip(1).filter(|argument| argument != "--bench");
    let counts = powers.map(count).collect::<Result<Vec<_>, _>>()?;
    Ok(if counts.is_empty() { vec![1 << 20, 1 << 25, 1 << 27] } else { counts })
}
