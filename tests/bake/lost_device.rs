//! Devices that really fail, by way of a driver that wraps lavapipe.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::command::{Ran, Scratch};
use crate::support::maps;
use crate::support::{self, Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        gpu_fails_cleanly_whenever_the_device_is_lost,
        work_that_is_dropped_in_silence_is_an_error,
        the_next_adapter_is_tried
    ]
}

/// Builds the driver, and returns the manifest that makes the Vulkan loader use it.
fn failing_driver(scratch: &Scratch) -> Result<PathBuf, Skip> {
    let manifests = fs::read_dir("/usr/share/vulkan/icd.d").into_iter().flatten().flatten();
    let mut lavapipe = manifests
        .map(|entry| entry.path())
        .filter(|path| path.to_string_lossy().contains("lvp_icd"));
    let lavapipe = lavapipe.next().ok_or(Skip::Missing("lavapipe".into()))?;
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(lavapipe).unwrap()).unwrap();
    let library = scratch.path("libfailing.so");
    let mut rustc = Command::new(support::program("rustc")?);
    rustc.args(["--edition=2024", "--crate-type=cdylib", "-o"]).arg(&library);
    rustc.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bake/failing_driver.rs"));
    Ran::expect(rustc.env("REAL_DRIVER", manifest["ICD"]["library_path"].as_str().unwrap()), 0);
    scratch.write("sound.json", manifest.to_string());
    manifest["ICD"]["library_path"] = library.to_str().unwrap().into();
    scratch.write("failing.json", manifest.to_string());
    Ok(scratch.path("failing.json"))
}

fn gpu_fails_cleanly_whenever_the_device_is_lost() -> Outcome {
    let scratch = Scratch::new();
    let driver = failing_driver(&scratch)?;
    scratch.write("large.hdr", maps::radiance(2048, 1024, 1));
    scratch.write("out.sh9", "old");
    // How often a wait looks at the device depends on timing, so these sample the moments.
    for call in ["vkQueueSubmit", "vkGetSemaphoreCounterValue"] {
        for good_calls in [0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89] {
            let (status, stderr) = bake_until(&scratch, &driver, call, good_calls);
            assert!(!stderr.contains("panicked"), "{stderr}");
            // A loss after the last read-back comes too late to matter.
            if status == Some(0) {
                assert!(scratch.read("out.sh9").starts_with(b"SH9\0") && good_calls > 8, "{call}");
                break;
            }
            assert_eq!(status, Some(1), "{call} {good_calls}: {stderr}");
            assert!(
                stderr.contains("large.hdr: the GPU failed") && stderr.contains("lost;"),
                "{stderr}"
            );
            assert_eq!(scratch.read("out.sh9"), b"old");
        }
        scratch.write("out.sh9", "old");
    }
    Ok(())
}

fn bake_until(
    scratch: &Scratch,
    drivers: &Path,
    call: &str,
    good_calls: u32,
) -> (Option<i32>, String) {
    let mut command = scratch.command(&["large.hdr", "--device=gpu", "-o", "out.sh9"]);
    command
        .env("VK_ICD_FILENAMES", drivers)
        .env("FAILING_CALL", call)
        .env("GOOD_CALLS", good_calls.to_string());
    let ran = command.output().unwrap();
    (ran.status.code(), String::from_utf8_lossy(&ran.stderr).into())
}

fn work_that_is_dropped_in_silence_is_an_error() -> Outcome {
    let scratch = Scratch::new();
    let driver = failing_driver(&scratch)?;
    scratch.write("large.hdr", maps::radiance(64, 32, 1));
    // The first dispatch is the check of subgroups, whose loss only means doing without them.
    for good_calls in 1.. {
        let (status, stderr) = bake_until(&scratch, &driver, "vkCmdDispatch", good_calls);
        if !stderr.contains("driver: lost") {
            assert!(status == Some(0) && good_calls > 4, "{good_calls}: {stderr}");
            break;
        }
        assert!(status == Some(1) && stderr.contains("never finished"), "{good_calls}: {stderr}");
        assert!(!scratch.path("out.sh9").exists());
    }
    Ok(())
}

fn the_next_adapter_is_tried() -> Outcome {
    let scratch = Scratch::new();
    let drivers = [failing_driver(&scratch)?, scratch.path("sound.json")];
    scratch.write("large.hdr", maps::radiance(64, 32, 1));
    // The loader decides which of the two is the first.
    let in_order = |order: [usize; 2]| {
        let both = PathBuf::from(std::env::join_paths(order.map(|index| &drivers[index])).unwrap());
        let (status, stderr) = bake_until(&scratch, &both, "vkCreateDevice", 0);
        assert_eq!(status, Some(0), "{stderr}");
        stderr.contains("driver: lost")
    };
    assert!(in_order([0, 1]) | in_order([1, 0]));
    assert_eq!(bake_until(&scratch, &drivers[0], "vkCreateDevice", 0).0, Some(1));
    Ok(())
}
