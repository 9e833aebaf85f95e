//! `--device cpu` gives the same bytes on every system. `scripts/test-systems` builds the programs.

use std::process::Command;

use serde_json::{Map, Value};

use crate::support::command::{Ran, Scratch, words};
use crate::support::{Outcome, Skip, Trial, in_project, program, trials};

const JOBS: [&str; 8] = [
    "MAP -o OUT/sky.sh9 --bands 6",
    "MAP -o OUT/sun.json --extract-sun --for unity",
    "MAP -o OUT/edited.sh9 --rotate 33 --exposure 0.3 --dering --clamp 50",
    // Each cubemap that is filtered takes qemu most of a minute.
    "ibl MAP --size 16 --extract-sun --brdf-size 16 --diffuse-size 8 --skybox-size 32 --out-dir OUT",
    "ibl MAP --only skybox --skybox-size 16 --texel-format bc6h --out-dir OUT",
    "ibl MAP --only skybox --skybox-size 16 --texel-format astc --out-dir OUT",
    "lights MAP --count 16 -o OUT/lights.json",
    "convert MAP --to octahedral --size 40 -o OUT/sky.exr",
];

pub fn all() -> Vec<Trial> {
    trials![windows_gives_the_same_bytes, arm_gives_the_same_bytes]
}

fn windows_gives_the_same_bytes() -> Outcome {
    gives_the_same_bytes("wine", "SHBAKE_WINDOWS_BIN")
}

fn arm_gives_the_same_bytes() -> Outcome {
    gives_the_same_bytes("qemu-aarch64", "SHBAKE_ARM_BIN")
}

fn gives_the_same_bytes(emulator: &str, variable: &str) -> Outcome {
    let binary = std::env::var_os(variable).ok_or_else(|| Skip::Missing(variable.into()))?;
    let emulator = program(emulator)?;
    let theirs = |scratch: &Scratch, arguments: &[&str]| {
        let mut command = Command::new(&emulator);
        command.arg(&binary).args(arguments).current_dir(scratch.path(""));
        command
    };
    let mut differing = Vec::new();
    for job in JOBS {
        let scratch = Scratch::new();
        std::fs::copy(in_project("assets/sun_and_sky.exr"), scratch.path("map.exr")).unwrap();
        let line = |out| job.replace("MAP", "map.exr --device cpu").replace("OUT", out);
        scratch.run(&words(&line("ours/sky")));
        Ran::expect(&mut theirs(&scratch, &words(&line("theirs/sky"))), 0);
        assert_eq!(scratch.list("theirs/sky"), scratch.list("ours/sky"));
        for name in scratch.list("ours/sky") {
            if scratch.read(format!("ours/sky/{name}"))
                != scratch.read(format!("theirs/sky/{name}"))
            {
                differing.push(format!("{name} of {job}"));
            }
        }
    }
    // Every reader, as several have code of their own for each processor.
    let cases: Map<String, Value> =
        serde_json::from_str(include_str!("read/cases/expected.json")).unwrap();
    let scratch = Scratch::new();
    for (name, case) in &cases {
        let listed = ["inputs", "flags"].into_iter().flat_map(|key| case[key].as_array().unwrap());
        let arguments = Vec::from_iter(listed.map(|word| word.as_str().unwrap()));
        let [ours, theirs] =
            [scratch.command(&arguments), theirs(&scratch, &arguments)].map(|mut it| {
                it.args(["--device=cpu", "--format=json"])
                    .current_dir(in_project("tests/read/cases"));
                Ran::expect(&mut it, 0).stdout
            });
        differing.extend((ours != theirs).then(|| name.clone()));
    }
    assert!(differing.is_empty(), "{differing:#?}");
    Ok(())
}
