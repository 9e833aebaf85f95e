//! Many inputs at once, and outputs that are either old or complete whatever happens.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::support::command::{Ran, Scratch, binary, coefficients};
use crate::support::maps;
use crate::support::{self, Outcome, Skip, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_bad_file_does_not_stop_the_rest,
        clashing_outputs_are_refused_before_any_work,
        lists_are_read_as_people_save_them,
        six_faces_get_a_warning,
        make_reads_odd_names_in_a_depfile,
        a_batch_has_one_depfile,
        a_cube_array_gives_a_probe_for_each_layer,
        a_killed_batch_leaves_outputs_old_or_complete,
        two_writers_leave_one_whole_output,
        a_full_disk_leaves_the_old_output,
    ]
}

fn a_bad_file_does_not_stop_the_rest() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("bad.hdr", "#?RADIANCE\n");
    scratch.write("v1.2.hdr", maps::radiance(32, 16, 2));
    scratch.write_faces("cube");
    let arguments = [
        "sky.hdr",
        "bad.hdr",
        "v1.2.hdr",
        "cube/",
        "--out-dir=out",
        "--format=sh9",
        "--format=json",
    ];
    Ran::expect(&mut scratch.command(&arguments), 1).said(&["error: bad.hdr", "1 of 4"]);
    assert_eq!(
        scratch.list("out"),
        ["cube.json", "cube.sh9", "sky.json", "sky.sh9", "v1.2.json", "v1.2.sh9"]
    );
    for (input, output) in
        [("sky.hdr", "out/sky.sh9"), ("v1.2.hdr", "out/v1.2.sh9"), ("cube", "out/cube.sh9")]
    {
        assert_eq!(scratch.read(output), scratch.run(&[input, "--format=sh9"]).stdout);
    }
    Ok(())
}

fn clashing_outputs_are_refused_before_any_work() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("other/SKY.hdr", scratch.read("sky.hdr"));
    scratch.fail(&["sky.hdr", "other/SKY.hdr", "--out-dir=out"], 2, &["sky.hdr", "other/SKY.hdr"]);
    Ok(())
}

fn lists_are_read_as_people_save_them() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("café noir.hdr", scratch.read("sky.hdr"));
    let typed = "\u{feff}# skies\r\nsky.hdr \r\n\r\n\"café noir.hdr\"";
    let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (folder, list) in
        [("a", "sky.hdr\ncafé noir.hdr\n".as_bytes()), ("b", typed.as_bytes()), ("c", &utf16)]
    {
        scratch.write("list.txt", list);
        scratch.run(&["@list.txt", "--out-dir", folder]);
        assert_eq!(scratch.list(folder), ["café noir.sh9", "sky.sh9"]);
    }
    scratch.write("list.txt", b"caf\xe9 noir.hdr\n");
    scratch.fail(&["@list.txt", "--out-dir=d"], 1, &["list.txt", "UTF-8"]);
    scratch.fail(&["@none.txt", "--out-dir=d"], 1, &["none.txt", "cannot read"]);
    Ok(())
}

fn six_faces_get_a_warning() -> Outcome {
    let scratch = Scratch::new();
    let mut arguments = scratch.write_faces("cube");
    arguments.push("--out-dir=out".into());
    Ran::expect(&mut scratch.command(&arguments), 1).said(&["look like one cube's faces"]);
    arguments.push("--layout=octahedral".into());
    assert!(!scratch.run(&arguments).stderr.contains("faces"));
    Ok(())
}

fn a_batch_has_one_depfile() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("50%.hdr", maps::radiance(8, 4, 2));
    scratch.write("list.txt", "sky.hdr");
    scratch.write("b.hdr", maps::radiance(8, 4, 3));
    scratch.fail(&["sky.hdr", "b.hdr", "--out-dir=out", "--depfile=out/B.sh9"], 2, &["--depfile"]);
    scratch.fail(&["50%.hdr", "--out-dir=out", "--depfile=out.d"], 1, &["'%'", "rename"]);
    scratch.run(&["@list.txt", "b.hdr", "--out-dir=out", "--depfile=out.d"]);
    let rules = String::from_utf8(scratch.read("out.d")).unwrap().replace(" \\\n ", "");
    assert_eq!(rules, "out/sky.sh9: sky.hdr list.txt\nout/b.sh9: b.hdr list.txt\n");
    Ok(())
}

fn a_cube_array_gives_a_probe_for_each_layer() -> Outcome {
    use ddsfile::{AlphaMode, Caps2, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams};
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        height: 1,
        width: 1,
        depth: None,
        format: DxgiFormat::R32G32B32A32_Float,
        mipmap_levels: None,
        array_layers: Some(18),
        caps2: Some(Caps2::CUBEMAP | Caps2::CUBEMAP_ALLFACES),
        is_cubemap: true,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: AlphaMode::Unknown,
    })
    .unwrap();
    dds.data = [1f32, 2.0, 3.0].map(|level| level.to_le_bytes().repeat(24)).concat();
    let scratch = Scratch::new();
    dds.write(&mut fs::File::create(scratch.path("rooms.dds")).unwrap()).unwrap();
    scratch.run(&["rooms.dds", "sky.hdr", "--out-dir=out"]);
    let json = scratch.run(&["out/rooms.sh9", "--quantity=polynomial", "--format=json"]).json();
    let levels = json["probes"].as_array().unwrap().iter().map(|probe| coefficients(probe)[0].x);
    assert_eq!(levels.map(|level| (level * 1e4).round()).collect::<Vec<_>>(), [1e4, 2e4, 3e4]);
    scratch.fail(&["info", "rooms.dds"], 1, &["3 cubes", "--layer"]);
    Ok(())
}

fn make_reads_odd_names_in_a_depfile() -> Outcome {
    let make = support::program("make")?;
    let scratch = Scratch::new();
    let folder = if cfg!(windows) { "my $ky #1" } else { r"my $ky #1: 50%\ off" };
    let faces = scratch.write_faces(folder);
    scratch.write("Makefile", "out.sh9:\n\t@echo rebuild\ninclude out.d\n");
    scratch.run(&[folder, "-o", "out.sh9", "--depfile", "out.d"]);
    let is_stale =
        || Command::new(&make).arg("-q").current_dir(scratch.path(".")).status().unwrap().code();
    let touch = |name: &str, time| {
        fs::File::options()
            .write(true)
            .open(scratch.path(name))
            .unwrap()
            .set_modified(time)
            .unwrap()
    };
    let built = fs::metadata(scratch.path("out.sh9")).unwrap().modified().unwrap()
        - std::time::Duration::from_secs(100);
    touch("out.sh9", built);
    faces.iter().for_each(|face| touch(face, built));
    for face in &faces {
        assert_eq!(is_stale(), Some(0));
        touch(face, built + std::time::Duration::from_secs(10));
        assert_eq!(is_stale(), Some(1), "{face}");
        touch(face, built);
    }
    Ok(())
}

fn a_killed_batch_leaves_outputs_old_or_complete() -> Outcome {
    let scratch = Scratch::new();
    let mut arguments: Vec<_> = (0..100).map(|i| format!("{i}.hdr")).collect();
    arguments.iter().for_each(|name| scratch.write(name, scratch.read("sky.hdr")));
    arguments.push("--out-dir=out".into());
    let started = Instant::now();
    scratch.run(&arguments);
    let (whole_run, complete) = (started.elapsed(), scratch.read("out/0.sh9"));
    let outputs = || (0..100).map(|i| format!("out/{i}.sh9"));
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        outputs().for_each(|name| scratch.write(name, "old"));
        let mut batch = scratch.command(&arguments).spawn().unwrap();
        // Waiting for one output first puts the kill inside the batch on a machine of any speed.
        let first = format!("out/{}.sh9", random.u32(..80));
        while scratch.read(&first) == b"old" && batch.try_wait().unwrap().is_none() {}
        std::thread::sleep(whole_run.mul_f32(random.f32() / 50.0));
        batch.kill().unwrap();
        batch.wait().unwrap();
        assert_eq!(scratch.read(&first), complete);
        assert!(
            outputs()
                .map(|name| scratch.read(name))
                .all(|bytes| bytes == b"old" || bytes == complete)
        );
    }
    Ok(())
}

fn two_writers_leave_one_whole_output() -> Outcome {
    let scratch = Scratch::new();
    let calls = [["sky.hdr", "--bands=1"], ["sky.hdr", "--bands=8"]];
    let wholes = calls.map(|call| scratch.run(&[&call[..], &["--format=sh9"]].concat()).stdout);
    scratch.write("out.sh9", &wholes[0]);
    for _ in 0..20 {
        let mut writers = calls.map(|call| {
            scratch.command(&[&call[..], &["-qo", "out.sh9"]].concat()).spawn().unwrap()
        });
        while writers.iter_mut().any(|writer| writer.try_wait().unwrap().is_none()) {
            assert!(wholes.contains(&scratch.read("out.sh9")));
        }
        assert!(writers.iter_mut().all(|writer| writer.wait().unwrap().success()));
        assert!(wholes.contains(&scratch.read("out.sh9")));
    }
    assert_eq!(scratch.list("."), ["out.sh9", "sky.hdr"]);
    Ok(())
}

/// On a file system of one page, mounted where only this test can see it.
fn a_full_disk_leaves_the_old_output() -> Outcome {
    let unshare = support::program("unshare")?;
    let scratch = Scratch::new();
    scratch.write("disk/mount point", "");
    let on_small_disk = |script: &str| {
        let mut command = Command::new(&unshare);
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            &format!("mount -t tmpfs -o size=1 none disk && {script}"),
        ]);
        command.arg(binary()).current_dir(scratch.path("."));
        command
    };
    if !on_small_disk("true").stderr(Stdio::null()).status().unwrap().success() {
        return Err(Skip::Missing("the right to mount a tmpfs in a namespace".into()));
    }
    let script = r#"echo old >disk/sky.sh9; "$0" sky.hdr --out-dir disk; echo $?; ls -A disk; cat disk/sky.sh9"#;
    let ran = Ran::expect(&mut on_small_disk(script), 0);
    ran.said(&["disk/sky.sh9", "free some space"]);
    assert_eq!(String::from_utf8_lossy(&ran.stdout), "1\nsky.sh9\nold\n");
    Ok(())
}
