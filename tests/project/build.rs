//! What a build bakes, skips and leaves alone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::json;

use super::{baked, inputs_with, project, report_of};
use crate::release::pages::snippet;
use crate::support::command::{Ran, Scratch, words};
use crate::support::{Outcome, Trial, in_project, maps, trials};

pub fn all() -> Vec<Trial> {
    trials![
        the_documented_project_runs_as_written,
        every_command_gives_the_bytes_of_its_own_call,
        only_what_has_changed_is_baked,
        a_file_is_read_only_when_it_has_moved,
        a_check_writes_nothing,
        a_bad_map_stops_no_other,
        a_killed_build_resumes,
        two_builds_at_once_bake_each_map_once,
        a_damaged_state_costs_a_rebuild,
        no_file_is_deleted,
        a_lock_file_of_version_1_opens,
    ]
}

const PLAIN: &str = "[[job]]\ninputs = ['skies/**/*.hdr', 'rooms/*']\n";
const ALL: [&str; 3] = ["rooms/hall.hdr", "skies/day/noon.hdr", "skies/dusk.hdr"];

fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = |path: PathBuf| match path.is_dir() {
        true => tree(&path),
        false => BTreeMap::from([(path.clone(), fs::read(path).unwrap())]),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| files(entry.unwrap().path())).collect()
}

fn the_documented_project_runs_as_written() -> Outcome {
    let scratch = project(&snippet("pipelines.md", "A project", "toml"));
    let sample = fs::read(in_project("assets/sun_and_sky.exr")).unwrap();
    scratch.write("skies/day/noon.exr", &sample);
    scratch.write("skies/wip/broken.exr", "not a map");
    let said = scratch.run(&["build"]);
    assert!(!said.stderr.contains("warning"), "{}", said.stderr);
    assert_eq!(scratch.list("baked"), [".shbake", "rooms", "shbake.lock", "three", "unity"]);
    assert_eq!(scratch.list("baked/rooms"), ["hall.json", "hall.sh9"]);
    assert!(scratch.list("baked/unity/skies/day/noon").contains(&"ShNoonEnvironment.cs".into()));
    let manifest: serde_json::Value =
        serde_json::from_slice(&scratch.read("baked/three/skies/day/noon/manifest.json")).unwrap();
    assert_eq!(manifest["edits"][0], json!({"rotate": [30.0, 0.0, 0.0]}));
    assert!(manifest["sun"].is_object() && baked(&scratch).is_empty());
    Ok(())
}

fn every_command_gives_the_bytes_of_its_own_call() -> Outcome {
    for (keys, line, output) in [
        (
            "format = 'c'\nbands = 2\ntint = [1, 0.5, 2]",
            "--format=c --bands=2 --tint=1,0.5,2 -o hall.h",
            "hall.h",
        ),
        (
            "command = 'ibl'\nsize = 16\nonly = ['specular']\nground = 0.2",
            "ibl --size=16 --only=specular --ground=0.2 --out-dir=hall",
            "hall/specular.ktx2",
        ),
        (
            "command = 'lights'\ncount = 3\nfor = 'godot'",
            "lights --count=3 --for=godot -o hall.lights.json",
            "hall.lights.json",
        ),
        ("command = 'cdf'\nrotate = '10, 20, 30'", "cdf --rotate=10,20,30 -o hall.cdf", "hall.cdf"),
        (
            "command = 'convert'\nto = 'faces'\nformat = 'png'",
            "convert --to=faces --format=png -o hall/",
            "hall/nz.png",
        ),
        (
            "command = 'convert'\nformat = 'dds'\nnormalize = 1e0",
            "convert --normalize=1 -o hall.dds",
            "hall.dds",
        ),
        ("command = 'preview'\ndering = true", "preview --dering -o hall.png", "hall.png"),
    ] {
        let scratch = project(&format!("[[job]]\ninputs = 'rooms/hall.hdr'\n{keys}"));
        scratch.run(&["build"]);
        scratch.run(&words(&format!("{line} rooms/hall.hdr")));
        assert!(scratch.read(output) == scratch.read(format!("baked/rooms/{output}")), "{line}");
        // Without its lock, a build still knows its own files.
        fs::remove_file(scratch.path("baked/shbake.lock")).unwrap();
        assert_eq!(baked(&scratch), ["rooms/hall.hdr"]);
    }
    Ok(())
}

fn only_what_has_changed_is_baked() -> Outcome {
    let text = format!("{PLAIN}command = 'ibl'\nsize = 16\nonly = 'specular,sh'\n");
    let scratch = project(&text);
    let faces = scratch.write_faces("rooms/cellar");
    assert_eq!(baked(&scratch), [&["rooms/cellar"][..], &ALL].concat());

    // A fresh checkout is elsewhere, has new times and no cache, and may have other line ends.
    let checkout = Scratch::new();
    for (path, bytes) in tree(&scratch.path(""))
        .into_iter()
        .filter(|(it, _)| !it.parent().unwrap().ends_with(".shbake"))
    {
        let is_lock = path.ends_with("shbake.lock");
        let bytes = if is_lock {
            String::from_utf8(bytes).unwrap().replace('\n', "\r\n").into()
        } else {
            bytes
        };
        checkout.write(path.strip_prefix(scratch.path("")).unwrap(), bytes);
    }
    assert!(baked(&checkout).is_empty());

    scratch.write(ALL[1], maps::radiance(32, 16, 9));
    scratch.write(&faces[3], maps::radiance(8, 8, 9));
    assert_eq!(baked(&scratch), ["rooms/cellar", ALL[1]]);
    fs::remove_file(scratch.path("baked/rooms/hall/manifest.json")).unwrap();
    scratch.write("baked/skies/dusk/env.sh9", "edited");
    assert_eq!(baked(&scratch), [ALL[0], ALL[2]]);
    scratch.write(
        "shbake.toml",
        format!("# A comment\n{text}dering = false\n[map.'./skies/dusk.hdr']\nexposure = 1"),
    );
    assert_eq!(baked(&scratch), [ALL[2]]);
    assert_eq!(inputs_with(&report_of(&scratch, "build --force", 0), "baked").len(), 4);
    Ok(())
}

fn a_file_is_read_only_when_it_has_moved() -> Outcome {
    let scratch = project(PLAIN);
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    let set_time = |time| {
        File::options().write(true).open(scratch.path(ALL[0])).unwrap().set_modified(time).unwrap()
    };
    set_time(time);
    baked(&scratch);
    scratch.write(ALL[0], maps::radiance(32, 16, 9));
    set_time(time);
    assert!(baked(&scratch).is_empty());
    set_time(time + std::time::Duration::from_secs(1));
    assert_eq!(baked(&scratch), [ALL[0]]);
    Ok(())
}

fn a_check_writes_nothing() -> Outcome {
    let scratch = project(PLAIN);
    let check = |status| {
        let before = (tree(&scratch.path("")), scratch.list(""));
        let ran = Ran::expect(&mut scratch.command(&words("build --check")), status);
        assert!((tree(&scratch.path("")), scratch.list("")) == before);
        String::from_utf8(ran.stdout).unwrap()
    };
    assert_eq!(check(1).lines().count(), 3);
    baked(&scratch);
    assert_eq!(check(0), "");
    scratch.write(ALL[2], maps::radiance(32, 16, 9));
    assert_eq!(check(1), "stale: skies/dusk.hdr to baked/skies/dusk.sh9: the input has changed\n");
    Ok(())
}

fn a_bad_map_stops_no_other() -> Outcome {
    let scratch = project(PLAIN);
    scratch.write("skies/cut.hdr", &maps::radiance(32, 16, 1)[..99]);
    let report = report_of(&scratch, "build", 1);
    assert_eq!(
        (inputs_with(&report, "baked"), inputs_with(&report, "failed")),
        (ALL.map(String::from).into(), vec!["skies/cut.hdr".into()])
    );
    assert_eq!(report["inputs"][1]["error"]["code"], "corrupt");
    assert!(shbake::build::build(scratch.path("")).unwrap_err().to_string().contains("cut.hdr"));
    scratch.write("skies/cut.hdr", maps::radiance(32, 16, 1));
    assert_eq!(baked(&scratch), ["skies/cut.hdr"]);
    Ok(())
}

fn many_maps() -> Scratch {
    let scratch = project("[[job]]\ninputs = 'many/*'\ncommand = 'ibl'\nsize = 32\nbrdf-size = 16");
    (0..24)
        .for_each(|seed| scratch.write(format!("many/{seed}.hdr"), maps::radiance(32, 16, seed)));
    scratch
}

fn a_killed_build_resumes() -> Outcome {
    use std::io::BufRead;
    let scratch = many_maps();
    let mut build = scratch.command(&["build"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut said =
        std::io::BufReader::new(build.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.by_ref().take(3).all(|line| line.starts_with("baked")));
    build.kill().and_then(|()| build.wait()).unwrap();
    let finished = 3 + said.filter(|line| line.starts_with("baked")).count();
    assert!(baked(&scratch).len() <= 24 - finished);

    let whole = many_maps();
    baked(&whole);
    assert!(scratch.read("baked/shbake.lock") == whole.read("baked/shbake.lock"));
    Ok(())
}

fn two_builds_at_once_bake_each_map_once() -> Outcome {
    let scratch = many_maps();
    let counts = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| baked(&scratch).len())).map(|build| build.join().unwrap())
    });
    assert_eq!((counts[0] + counts[1], baked(&scratch).len()), (24, 0));
    Ok(())
}

fn a_damaged_state_costs_a_rebuild() -> Outcome {
    let scratch = project(PLAIN);
    baked(&scratch);
    let lock = scratch.read("baked/shbake.lock");
    for damaged in [&lock[..lock.len() / 2], b"<<<<<<< HEAD", b"\xff\0", b"[]"] {
        for file in ["shbake.lock", ".shbake/stamps.json", ".shbake/journal"] {
            scratch.write(format!("baked/{file}"), damaged);
        }
        assert_eq!(baked(&scratch), ALL);
        assert!(scratch.read("baked/shbake.lock") == lock);
    }
    Ok(())
}

fn no_file_is_deleted() -> Outcome {
    let scratch =
        project(&format!("out-dir = '.'\n{PLAIN}format = 'json'\nexclude = 'rooms/*.json'"));
    scratch.write("rooms/hall.json", "{\"convention\": 1}");
    let report = report_of(&scratch, "build", 1);
    assert!(report["inputs"][0]["error"]["message"].as_str().unwrap().contains("did not write"));
    assert_eq!(scratch.read("rooms/hall.json"), b"{\"convention\": 1}");

    fs::remove_file(scratch.path(ALL[0])).unwrap();
    fs::remove_file(scratch.path(ALL[2])).unwrap();
    for _ in 0..2 {
        assert_eq!(report_of(&scratch, "build", 0)["orphans"], json!(["skies/dusk.json"]));
        scratch.run(&["build"]).said(&["skies/dusk.json: no job makes this file"]);
    }
    // With other content, it is the user's.
    scratch.write("skies/dusk.json", "{}");
    assert_eq!(report_of(&scratch, "build", 0)["orphans"], json!([]));
    Ok(())
}

fn a_lock_file_of_version_1_opens() -> Outcome {
    let scratch = project("[[job]]\ninputs = 'rooms/*'");
    scratch.write("baked/shbake.lock", include_bytes!("version-1.lock"));
    scratch.write("baked/gone.sh9", include_bytes!("../export/version-1.sh9"));
    let report = report_of(&scratch, "build --check", 1);
    // The output is known, and an orphan is told by its hash.
    assert_ne!(report["inputs"][0]["reason"], "it is new");
    assert_eq!(report["orphans"], json!(["baked/gone.sh9"]));
    Ok(())
}
