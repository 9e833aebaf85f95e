//! A device that is really lost, by way of a driver that wraps lavapipe and stops answering.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::command::{Ran, Scratch};
use crate::support::maps;
use crate::support::{self, Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![gpu_fails_cleanly_whenever_the_device_is_lost]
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
    manifest["ICD"]["library_path"] = library.to_str().unwrap().into();
    scratch.write("failing.json", manifest.to_string());
    Ok(scratch.path("failing.json"))
}

fn gpu_fails_cleanly_whenever_the_device_is_lost() -> Outcome {
    let scratch = Scratch::new();
    let driver = failing_driver(&scratch)?;
    scratch.write("large.hdr", maps::radiance(2048, 1024, 1));
    scratch.write("out.sh9", "old");
    for call in ["vkQueueSubmit", "vkWaitSemaphores"] {
        let mut losses = 0;
        loop {
            let mut command = scratch.command(&["large.hdr", "--device=gpu", "-o", "out.sh9"]);
            command
                .env("VK_ICD_FILENAMES", &driver)
                .env("FAILING_CALL", call)
                .env("GOOD_CALLS", losses.to_string());
            let ran = command.output().unwrap();
            let stderr = String::from_utf8_lossy(&ran.stderr);
            if !stderr.contains("driver: lost") {
                assert!(ran.status.success() && losses > 0, "{call}: {stderr}");
                break;
            }
            losses += 1;
            // A loss while the finished job's device is closed comes too late to matter.
            if ran.status.success() {
                assert!(scratch.read("out.sh9").starts_with(b"SH9\0") && losses > 1);
                break;
            }
            assert_eq!(ran.status.code(), Some(1), "{call} {losses}: {stderr}");
            assert!(
                stderr.contains("large.hdr: the GPU failed") && stderr.contains("lost;"),
                "{stderr}"
            );
            assert!(!stderr.contains("panicked"), "{stderr}");
            assert_eq!(scratch.read("out.sh9"), b"old");
        }
        scratch.write("out.sh9", "old");
    }
    Ok(())
}
