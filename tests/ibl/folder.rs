//! What a bake may replace in its folder, and what an interrupted one leaves there.

use std::collections::BTreeMap;

use crate::support::command::{Ran, Scratch, words};
use crate::support::{Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        other_peoples_files_are_kept,
        what_a_new_bake_does_not_make_is_removed,
        a_manifest_reaches_nothing_outside_its_folder,
        links_in_the_folder_cost_no_map,
        no_manifest_vouches_for_a_mix_after_a_kill,
        an_interrupt_leaves_the_old_bake_and_nothing_else,
        two_bakes_at_once_leave_one_of_them,
        a_preview_takes_a_manifest_and_names_its_damage,
    ]
}

const OLD: &str = "ibl sky.hdr --size=16 --only=specular,diffuse,sh --out-dir=out";
const NEW: &str = "ibl sky.hdr --size=16 --only=specular,skybox,sh --exposure=1 --out-dir=out";

fn contents(scratch: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let file = |name: String| (scratch.read(format!("out/{name}")), name);
    scratch.list("out").into_iter().map(file).map(|(bytes, name)| (name, bytes)).collect()
}

fn baked(line: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&words(line));
    scratch
}

fn other_peoples_files_are_kept() -> Outcome {
    for (scratch, name) in [
        (Scratch::new(), "manifest.json"),
        (Scratch::new(), "env.sh9"),
        (baked(OLD), "skybox.ktx2"),
    ] {
        scratch.write(format!("out/{name}"), r#"{"version": 1, "name": "a web app"}"#);
        let before = contents(&scratch);
        scratch.fail(&words(NEW), 2, &[name, "--force"]);
        assert_eq!(contents(&scratch), before);
        scratch.run(&words(&format!("{NEW} --force")));
        assert_eq!(contents(&scratch), contents(&baked(NEW)));
    }
    Ok(())
}

fn links_in_the_folder_cost_no_map() -> Outcome {
    let link = |scratch: &Scratch, target: &str, name: &str| {
        let mut ln = std::process::Command::new(crate::support::program("ln")?);
        Ran::expect(ln.args(["-sf", target]).arg(scratch.path(name)), 0);
        Ok(())
    };
    let scratch = baked(OLD);
    scratch.write("keep.hdr", scratch.read("sky.hdr"));
    link(&scratch, "../keep.hdr", "out/env.sh9")?;
    scratch.fail(&words(NEW), 2, &["env.sh9", "--force"]);
    assert_eq!(scratch.read("keep.hdr"), scratch.read("sky.hdr"));

    let scratch = baked("ibl sky.hdr --only=skybox --container=exr --out-dir=out");
    std::fs::rename(scratch.path("out/skybox"), scratch.path("mine")).unwrap();
    link(&scratch, "../mine", "out/skybox")?;
    scratch.run(&words(NEW));
    assert_eq!(scratch.list("mine").len(), 6);
    Ok(())
}

fn what_a_new_bake_does_not_make_is_removed() -> Outcome {
    let scratch =
        baked("ibl sky.hdr --size=16 --only=specular,diffuse --container=exr --out-dir=out");
    scratch.write("out/notes.txt", "mine");
    scratch.write("out/diffuse/notes.txt", "mine");
    scratch.fail(&words("ibl out/specular_m0 --only=sh --out-dir=out"), 2, &["also an input"]);
    scratch.run(&words("ibl sky.hdr --only=sh --out-dir=out"));
    assert_eq!(scratch.list("out"), ["diffuse", "env.sh9", "manifest.json", "notes.txt"]);
    assert_eq!(scratch.list("out/diffuse"), ["notes.txt"]);
    Ok(())
}

fn a_manifest_reaches_nothing_outside_its_folder() -> Outcome {
    let scratch = baked(OLD);
    scratch.write("mine.txt", "mine");
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&scratch.read("out/manifest.json")).unwrap();
    manifest["diffuse"]["files"] =
        serde_json::json!(["../mine.txt", scratch.path("mine.txt"), "", "."]);
    scratch.write("out/manifest.json", manifest.to_string());
    scratch.run(&words(NEW));
    assert_eq!(scratch.read("mine.txt"), b"mine");
    Ok(())
}

fn no_manifest_vouches_for_a_mix_after_a_kill() -> Outcome {
    let whole = [OLD, NEW].map(|line| contents(&baked(line)));
    // Before each of the three files' renames, and before the manifest's.
    for renames in 0..4 {
        for (next, expected) in [OLD, NEW].into_iter().zip(&whole) {
            let scratch = baked(OLD);
            assert_eq!(scratch.with_fault(NEW, "kill", renames)?.status().unwrap().code(), None);
            assert!(!scratch.path("out/manifest.json").exists());
            scratch.run(&words(next));
            assert_eq!(&contents(&scratch), expected, "after {renames} renames");
        }
    }
    Ok(())
}

fn an_interrupt_leaves_the_old_bake_and_nothing_else() -> Outcome {
    let scratch = baked(OLD);
    let old = contents(&scratch);
    for (line, files_written) in [(NEW, 0), (NEW, 3), ("sky.hdr -o out/env.sh9 -o out/env.json", 1)]
    {
        let status = scratch.with_fault(line, "interrupt", files_written)?.status().unwrap();
        assert!(status.to_string().contains("SIGINT"), "{status}");
        assert_eq!(contents(&scratch), old);
    }
    Ran::expect(&mut scratch.with_fault(NEW, "close", 2)?, 1);
    assert_eq!(contents(&scratch), old);
    Ok(())
}

fn two_bakes_at_once_leave_one_of_them() -> Outcome {
    let (scratch, whole) = (Scratch::new(), [OLD, NEW].map(|line| contents(&baked(line))));
    let lines = [OLD, NEW, OLD, NEW].map(|line| format!("{line} --force"));
    for mut child in lines.map(|line| scratch.command(&words(&line)).spawn().unwrap()) {
        assert!(child.wait().unwrap().success());
    }
    assert!(whole.contains(&contents(&scratch)));
    Ok(())
}

fn a_preview_takes_a_manifest_and_names_its_damage() -> Outcome {
    let scratch = baked(OLD);
    let picture = |input: &str| scratch.run(&["preview", input, "-o", "-"]).stdout;
    assert_eq!(picture("out/manifest.json"), picture("out"));
    scratch.write("out/manifest.json", &scratch.read("out/manifest.json")[..99]);
    scratch.fail(&words("preview out -o x.png"), 1, &["manifest.json", "cut short"]);
    Ok(())
}
