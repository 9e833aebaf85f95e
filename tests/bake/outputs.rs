//! Where results go, and what happens to the files that were there.

use std::fs::{self, File};
use std::process::Stdio;

use crate::support::backends::Way;
use crate::support::command::{Ran, Scratch, coefficients};
use crate::support::reference;
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    #[allow(unused_mut)]
    let mut all = trials![
        several_outputs_hold_one_result,
        stored_files_and_standard_input_are_inputs,
        six_files_equal_their_folder,
        negative_values_parse,
        an_output_never_replaces_an_input,
        unwritable_outputs_are_found_before_decoding,
        a_closed_pipe_ends_quietly,
        gpus_are_listed_and_chosen_by_name,
        completions_and_man_pages_name_the_flags,
    ];
    #[cfg(unix)]
    all.extend(unix::all());
    all
}

fn several_outputs_hold_one_result() -> Outcome {
    let scratch = Scratch::new();
    let ran = scratch.run(&[
        "bake",
        "sky.hdr",
        "-o",
        "new/folder/a.sh9",
        "-o",
        "a.json",
        "-o",
        "-",
        "--format",
        "json",
    ]);
    assert_eq!(ran.stdout, scratch.read("a.json"));
    let stored: Vec<f32> =
        bytemuck::pod_collect_to_vec(&scratch.read("new/folder/a.sh9")[16..16 + 108]);
    let printed: Vec<f32> =
        coefficients(&ran.json()).iter().flat_map(|c| c.as_vec3().to_array()).collect();
    assert_eq!(stored, printed);
    assert_eq!(scratch.list("."), ["a.json", "new", "sky.hdr"]);
    Ok(())
}

fn stored_files_and_standard_input_are_inputs() -> Outcome {
    let scratch = Scratch::new();
    let direct = scratch.run(&["sky.hdr", "-o", "sky.sh9", "-o", "-"]).stdout;
    assert_eq!(scratch.run(&["sky.sh9"]).stdout, direct);
    for name in ["sky.hdr", "sky.sh9"] {
        let piped =
            Ran::expect(scratch.command(&["-"]).stdin(File::open(scratch.path(name)).unwrap()), 0);
        assert_eq!(piped.stdout, direct);
    }
    Ok(())
}

fn six_files_equal_their_folder() -> Outcome {
    let scratch = Scratch::new();
    let mut faces = scratch.write_faces("cube");
    faces.sort();
    assert_eq!(scratch.run(&faces).stdout, scratch.run(&["cube"]).stdout);
    Ok(())
}

/// A yaw of −90 moves +X to +Z, and the axes then negate x.
fn negative_values_parse() -> Outcome {
    let scratch = Scratch::new();
    let plain = coefficients(&scratch.run(&["sky.hdr", "--bands", "2", "--format", "json"]).json());
    let flags = [
        "sky.hdr",
        "--bands",
        "2",
        "--rotate",
        "-90",
        "--exposure",
        "-1",
        "--axes",
        "-x,y,z",
        "--format",
        "json",
    ];
    let expected = [plain[0], plain[1], plain[3], plain[2]].map(|c| c / 2.0);
    assert!(reference::error(&coefficients(&scratch.run(&flags).json()), &expected) < 1e-6);
    Ok(())
}

fn an_output_never_replaces_an_input() -> Outcome {
    let scratch = Scratch::new();
    scratch.write_faces("cube");
    scratch.run(&["sky.hdr", "-o", "sky.sh9"]);
    fs::hard_link(scratch.path("sky.hdr"), scratch.path("twin.sh9")).unwrap();
    for (input, output) in [
        ("sky.hdr", "./sky.hdr"),
        ("sky.hdr", "twin.sh9"),
        ("sky.sh9", "sky.sh9"),
        ("cube", "cube/px.hdr"),
    ] {
        let before = scratch.read(output);
        scratch.fail(&[input, "--exposure=1", "--format=sh9", "-o", output], 2, &["also an input"]);
        assert_eq!(scratch.read(output), before);
    }
    scratch.fail(&["sky.hdr", "-o", "a.sh9", "--depfile", "sky.hdr"], 2, &["also an input"]);
    Ok(())
}

fn unwritable_outputs_are_found_before_decoding() -> Outcome {
    let scratch = Scratch::new();
    // Under --strict, decoding this map would fail with another message.
    exr::prelude::write_rgb_file(scratch.path("nan.exr"), 16, 8, |_, _| (f32::NAN, 0f32, 0f32))
        .unwrap();
    scratch.write("locked.sh9", "old");
    scratch.write("folder.sh9/file", "");
    let mut permissions = fs::metadata(scratch.path("locked.sh9")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("locked.sh9"), permissions).unwrap();
    for (output, cause) in
        [("locked.sh9", "read-only"), ("folder.sh9", "a folder"), ("sky.hdr/a.sh9", "cannot write")]
    {
        scratch.fail(&["nan.exr", "--strict", "-o", output], 1, &[output, cause]);
    }
    assert_eq!(scratch.read("locked.sh9"), b"old");
    Ok(())
}

fn a_closed_pipe_ends_quietly() -> Outcome {
    let scratch = Scratch::new();
    for arguments in
        [&["sky.hdr", "-o", "-", "-o", "a.sh9"][..], &["completions", "bash"], &["man"]]
    {
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(
            Ran::expect(scratch.command(arguments).stdout(Stdio::from(closed)), 0).stderr,
            ""
        );
    }
    assert!(scratch.read("a.sh9").starts_with(b"SH9\0"));
    Ok(())
}

fn gpus_are_listed_and_chosen_by_name() -> Outcome {
    Way::Gpu.available()?;
    let scratch = Scratch::new();
    let listed = scratch.run(&["devices"]).stdout;
    Way::Gpu.assert_path(&String::from_utf8_lossy(&listed).replace("gpu  ", "gpu: "));
    let first =
        &scratch.run(&["devices", "--no-subgroups", "--format", "json"]).json()["adapters"][0];
    assert_eq!(first["reduction"], "shared-memory");
    let name = first["name"].as_str().unwrap();
    scratch.run(&["sky.hdr", "-v", "--adapter", &name[1..].to_uppercase()]).said(&[name]);
    scratch.fail(&["sky.hdr", "--adapter", "no such card"], 1, &["no such card", name]);
    Ok(())
}

fn completions_and_man_pages_name_the_flags() -> Outcome {
    let scratch = Scratch::new();
    let text = |arguments: &[&str]| String::from_utf8(scratch.run(arguments).stdout).unwrap();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(text(&["completions", shell]).contains("no-subgroups"), "{shell}");
    }
    assert!(text(&["man"]).contains(r"\-\-no\-subgroups"));
    scratch.run(&["man", "--out-dir", "man"]);
    assert!(scratch.list("man").contains(&"shbake-devices.1".to_owned()));
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    pub fn all() -> Vec<Trial> {
        trials![
            permissions_are_ordinary_or_kept,
            links_are_followed,
            devices_are_written_directly,
            paths_need_not_be_utf8
        ]
    }

    fn permissions_are_ordinary_or_kept() -> Outcome {
        let scratch = Scratch::new();
        let mode =
            |name: &str| fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
        scratch.write("kept.sh9", "old");
        fs::set_permissions(scratch.path("kept.sh9"), fs::Permissions::from_mode(0o640)).unwrap();
        scratch.run(&["sky.hdr", "-o", "new.sh9", "-o", "kept.sh9"]);
        assert_eq!((mode("new.sh9"), mode("kept.sh9")), (mode("sky.hdr"), 0o640));
        Ok(())
    }

    fn links_are_followed() -> Outcome {
        let scratch = Scratch::new();
        symlink("store/real.sh9", scratch.path("link.sh9")).unwrap();
        for _dangling_then_not in 0..2 {
            scratch.run(&["sky.hdr", "-o", "link.sh9"]);
            assert!(scratch.path("link.sh9").is_symlink());
            assert!(scratch.read("store/real.sh9").starts_with(b"SH9\0"));
        }
        Ok(())
    }

    fn devices_are_written_directly() -> Outcome {
        let scratch = Scratch::new();
        scratch.write("log", "before\n");
        let log = File::options().append(true).open(scratch.path("log")).unwrap();
        Ran::expect(
            scratch
                .command(&["sky.hdr", "--format=json", "-o", "/dev/stdout", "-o", "/dev/null"])
                .stdout(log),
            0,
        );
        assert!(scratch.read("log").starts_with(b"before\n{"));
        Ok(())
    }

    fn paths_need_not_be_utf8() -> Outcome {
        if cfg!(target_os = "macos") {
            return Err(crate::support::Skip::Missing(
                "a file system that takes any bytes as a name".into(),
            ));
        }
        let scratch = Scratch::new();
        let name = OsStr::from_bytes(b"caf\xe9.hdr");
        scratch.write(name, scratch.read("sky.hdr"));
        scratch.run(&[name, "--out-dir".as_ref(), "out".as_ref()]);
        assert!(scratch.read(OsStr::from_bytes(b"out/caf\xe9.sh9")).starts_with(b"SH9\0"));
        Ok(())
    }
}
