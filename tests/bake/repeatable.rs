//! The same input gives the same bytes.

use half::f16;

use crate::support::backends::{Way, each_way};
use crate::support::command::{Ran, Scratch};
use crate::support::maps;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    let mut trials =
        each_way("bake::repeatable::runs_and_thread_counts_agree", runs_and_thread_counts_agree);
    trials.extend(trials![simd_levels_agree]);
    trials
}

/// Calls that between them reach every sample format and every kernel.
fn calls(scratch: &Scratch) -> Vec<Vec<&'static str>> {
    scratch.write("wide.hdr", maps::radiance(2102, 1051, 2));
    scratch.write("strip.hdr", maps::radiance(70, 420, 3));
    scratch.write("square.hdr", maps::radiance(101, 101, 4));
    let noise = maps::noise(530 * 265, 5);
    let texel = |x: usize, y: usize| noise[y * 530 + x];
    exr::prelude::write_rgb_file(scratch.path("float.exr"), 530, 265, |x, y| texel(x, y).into())
        .unwrap();
    exr::prelude::write_rgb_file(scratch.path("half.exr"), 530, 265, |x, y| {
        texel(x, y).map(f16::from_f32).into()
    })
    .unwrap();
    vec![
        vec!["wide.hdr"],
        vec!["half.exr"],
        vec!["float.exr", "--bands=8"],
        vec!["strip.hdr", "--bands=5"],
        vec!["square.hdr", "--layout=angular"],
        vec!["square.hdr", "--layout=mirror-ball"],
        vec!["square.hdr", "--layout=octahedral"],
    ]
}

fn runs_and_thread_counts_agree(way: Way) -> Outcome {
    let scratch = Scratch::new();
    let calls = calls(&scratch);
    // On the GPU only the order of arrival varies, and the first map is the one with many uploads.
    for call in &calls[..if way == Way::Cpu { calls.len() } else { 1 }] {
        let bytes = |threads| {
            scratch
                .run(&[call, way.flags(), &["--format=sh9", "--threads", threads]].concat())
                .stdout
        };
        let first = bytes("1");
        assert!(first.starts_with(b"SH9\0"));
        for threads in ["2", "7", "7"] {
            assert_eq!(bytes(threads), first, "{call:?} on {threads} threads");
        }
    }
    Ok(())
}

fn simd_levels_agree() -> Outcome {
    let scratch = Scratch::new();
    for call in calls(&scratch) {
        let run = |level: &str| {
            let mut command =
                scratch.command(&[&call[..], &["--format=sh9", "--device=cpu", "-v"]].concat());
            Ran::expect(command.env("SHBAKE_SIMD", level), 0)
        };
        let best = run("");
        let lower: &[&str] = match best.stderr.as_str() {
            _ if !cfg!(target_arch = "x86_64") => &[],
            report if report.contains("avx512") => &["sse2", "sse4.2", "avx2"],
            report if report.contains("avx2") => &["sse2", "sse4.2"],
            _ => &["sse2"],
        };
        for level in lower {
            let ran = run(level);
            ran.said(&[level]);
            assert_eq!(ran.stdout, best.stdout, "{call:?} at {level}");
        }
    }
    Ok(())
}
