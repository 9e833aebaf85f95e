//! Paths as artists have them, above all on Windows.

use std::fs::File;
use std::io::Read;

use crate::support::command::{Scratch, words};
use crate::support::{Outcome, Trial, trials};

const ODD_FOLDER: &str = "Мои карты/café & 空 (v2)";

pub fn all() -> Vec<Trial> {
    let mut trials = trials![
        spaces_and_other_scripts_change_nothing,
        paths_of_over_260_characters_change_nothing,
        an_output_that_is_open_stays_whole_for_its_reader,
    ];
    if cfg!(windows) {
        trials.extend(trials![wildcards_are_expanded_without_a_shell]);
    }
    trials
}

/// Each kind of output, written twice into a folder that is given in full and in short.
fn works_in(folder: &str) {
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr -o plain.sh9"));
    scratch.run(&words("ibl sky.hdr --size 16 --device cpu --out-dir plain"));
    scratch.write(format!("{folder}/my sky.hdr"), scratch.read("sky.hdr"));
    scratch.write_faces(&format!("{folder}/cube"));
    for folder in [folder, scratch.path(folder).to_str().unwrap()] {
        let within = |name: &str| format!("{folder}/{name}");
        let (map, out) = (within("my sky.hdr"), within("new/my sky.sh9"));
        scratch.run(&[&map, "-o", &out]);
        assert_eq!(scratch.read(&out), scratch.read("plain.sh9"));
        scratch.run(&[&map, &within("cube"), "--out-dir", &within("all"), "--device=cpu"]);
        assert_eq!(scratch.list(&within("all")), ["cube.sh9", "my sky.sh9"]);
        scratch.run(&["ibl", &map, "--size=16", "--device=cpu", "--out-dir", &within("ibl")]);
        assert_eq!(scratch.list(&within("ibl")), scratch.list("plain"));
        assert!(scratch.read(within("ibl/specular.ktx2")) == scratch.read("plain/specular.ktx2"));
    }
}

fn spaces_and_other_scripts_change_nothing() -> Outcome {
    works_in(ODD_FOLDER);
    Ok(())
}

fn paths_of_over_260_characters_change_nothing() -> Outcome {
    works_in(&["a folder with a name of fifty characters, or close"; 6].join("/"));
    Ok(())
}

fn an_output_that_is_open_stays_whole_for_its_reader() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr -o new.sh9 --exposure 1"));
    scratch.run(&words("sky.hdr -o sky.sh9"));
    let (old, mut reader) = (scratch.read("sky.sh9"), File::open(scratch.path("sky.sh9")).unwrap());
    let ran = scratch.command(&words("sky.hdr -o sky.sh9 --exposure 1")).output().unwrap();
    let mut seen = Vec::new();
    reader.read_to_end(&mut seen).unwrap();
    assert_eq!(seen, old);
    // Windows may refuse, by its version and file system.
    if cfg!(windows) && !ran.status.success() {
        assert!(String::from_utf8_lossy(&ran.stderr).contains("close it"), "{ran:?}");
        assert_eq!(scratch.read("sky.sh9"), old);
        drop(reader);
        scratch.run(&words("sky.hdr -o sky.sh9 --exposure 1"));
    }
    assert_eq!(scratch.read("sky.sh9"), scratch.read("new.sh9"));
    assert_eq!(scratch.list("."), ["new.sh9", "sky.hdr", "sky.sh9"]);
    Ok(())
}

fn wildcards_are_expanded_without_a_shell() -> Outcome {
    let scratch = Scratch::new();
    for name in ["maps/a.hdr", "maps/B.HDR", "maps/night [2].hdr", "maps/ü.hdr"] {
        scratch.write(name, scratch.read("sky.hdr"));
    }
    scratch.run(&words(r"maps\*.hdr --out-dir out --device cpu"));
    assert_eq!(scratch.list("out"), ["B.sh9", "a.sh9", "night [2].sh9", "ü.sh9"]);
    scratch.write("[1].hdr", scratch.read("sky.hdr"));
    scratch.write("1.hdr", "no map");
    scratch.run(&["[1].hdr"]);
    scratch.write("my [old] maps/c.hdr", scratch.read("sky.hdr"));
    scratch.run(&["my [old] maps/?.hdr"]);
    scratch.fail(&["none/*.hdr"], 1, &["*.hdr", "no file matches"]);
    Ok(())
}
