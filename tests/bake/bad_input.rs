//! Failed jobs exit with 1 and wrong calls with 2. Both name the cause and write nothing.

use crate::support::command::{Ran, Scratch};
use crate::support::maps;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        bad_files_leave_an_old_output_whole,
        bad_faces,
        bad_texels_warn_or_fail,
        light_that_overflows_fails,
        wrong_calls,
        without_a_driver_only_gpu_fails,
        control_characters_in_a_name_stay_text,
    ]
}

fn bad_files_leave_an_old_output_whole() -> Outcome {
    let scratch = Scratch::new();
    let whole = scratch.read("sky.hdr");
    scratch.write("empty.exr", "");
    scratch.write("short.hdr", &whole[..whole.len() - 1]);
    scratch.write("odd.hdr", maps::radiance(50, 10, 1));
    scratch.write("square.hdr", maps::radiance(8, 8, 1));
    scratch.write("short.sh9", &scratch.run(&["sky.hdr", "--format=sh9"]).stdout[..100]);
    scratch.write("old.sh9", "old");
    let cases = [
        ("missing.exr", "no such file"),
        ("empty.exr", "empty"),
        ("short.hdr", "truncated"),
        ("odd.hdr", "50×10"),
        ("square.hdr", "--layout"),
        ("short.sh9", "truncated"),
    ];
    for (input, cause) in cases {
        scratch.fail(&[input, "-o", "old.sh9", "-o", "new/new.json"], 1, &[input, cause]);
        assert_eq!(scratch.read("old.sh9"), b"old");
    }
    Ok(())
}

fn bad_faces() -> Outcome {
    let scratch = Scratch::new();
    let faces = scratch.write_faces("cube");
    scratch.fail(&faces[..5], 1, &["nz"]);
    scratch.write("cube/ny.hdr", maps::radiance(9, 9, 1));
    scratch.fail(&["cube", "-o", "out.sh9"], 1, &["ny.hdr", "9×9"]);
    std::fs::remove_file(scratch.path("cube/ny.hdr")).unwrap();
    scratch.fail(&["cube", "-o", "out.sh9"], 1, &["cube", "ny"]);
    Ok(())
}

fn bad_texels_warn_or_fail() -> Outcome {
    let scratch = Scratch::new();
    let texel = |x, y| (1.0, if (x, y) == (5, 3) { f32::NAN } else { 1.0 }, 1.0);
    exr::prelude::write_rgb_file(scratch.path("nan.exr"), 16, 8, texel).unwrap();
    scratch.run(&["nan.exr"]).said(&["warning: nan.exr: 1 NaN", "(5, 3)"]);
    assert_eq!(scratch.run(&["nan.exr", "-q"]).stderr, "");
    scratch.fail(&["nan.exr", "--strict", "-o", "out.sh9"], 1, &["nan.exr", "1 NaN", "(5, 3)"]);
    Ok(())
}

fn light_that_overflows_fails() -> Outcome {
    let scratch = Scratch::new();
    exr::prelude::write_rgb_file(scratch.path("huge.exr"), 16, 8, |_, _| (f32::MAX, 0f32, 0f32))
        .unwrap();
    scratch.fail(&["huge.exr", "-o", "out.sh9"], 1, &["huge.exr", "more than a float holds"]);
    Ok(())
}

fn wrong_calls() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&["sky.hdr", "-o", "stored.sh9"]);
    let cases: &[(&[&str], &str)] = &[
        (&["sky.hdr", "stored.sh9"], "--out-dir"),
        (&["sky.hdr", "-o", "out.xyz"], "--format"),
        (&["sky.hdr", "-o", "a.sh9", "-o", "./A.sh9"], "twice"),
        (&["sky.hdr", "-o", "a.sh9", "-o", "b.json", "--format", "c"], "pair up"),
        (&["sky.hdr", "--symbol", "sky"], "--symbol"),
        (&["sky.hdr", "--depfile", "out.d"], "-o"),
        (&["sky.hdr", "--threads", "0"], "--threads"),
        (&["sky.hdr", "--threads", "99999"], "at most"),
        (&["sky.hdr", "--bands", "9"], "--bands"),
        (&["sky.hdr", "--bands", "4", "--for", "unity"], "bands"),
        (&["sky.hdr", "--for", "three", "--axes", "x,y,z"], "--axes"),
        (&["sky.hdr", "--rotate", "22,5"], "--rotate"),
        (&["sky.hdr", "--exposure", "nan"], "exposure"),
        (&["sky.hdr", "--device", "cpu", "--adapter", "x"], "--adapter"),
        (&["stored.sh9", "--layout", "angular"], "--layout"),
        (&["stored.sh9", "--bands", "4"], "stored"),
        (&["-", "--out-dir", "out"], "standard input"),
    ];
    for (arguments, cause) in cases {
        scratch.fail(arguments, 2, &[cause]);
    }
    Ok(())
}

fn without_a_driver_only_gpu_fails() -> Outcome {
    let scratch = Scratch::new();
    let run = |arguments: &[&str], status| {
        // The variable makes wgpu try no API but the browser's, which a native program lacks.
        Ran::expect(scratch.command(arguments).env("WGPU_BACKEND", "webgpu"), status)
    };
    run(&["sky.hdr", "-v"], 0).said(&["ran on cpu"]);
    run(&["sky.hdr", "--device", "gpu"], 1).said(&["--device cpu"]);
    assert_eq!(run(&["devices", "--format", "json"], 0).json()["adapters"], serde_json::json!([]));
    Ran::expect(
        scratch.command(&["sky.hdr"]).env("WGPU_BACKEND", "webgpu").env("SHBAKE_DEVICE", "gpu"),
        1,
    );
    Ok(())
}

fn control_characters_in_a_name_stay_text() -> Outcome {
    Scratch::new().fail(&["\u{1b}[2Jsky.hdr"], 1, &["\\u{1b}[2Jsky.hdr"]);
    Ok(())
}
