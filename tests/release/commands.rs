//! Replays `commands.txt`.

use std::process::Command;

use serde_json::Value;

use super::pages::code_blocks;
use crate::support::command::{Ran, Scratch, binary};
use crate::support::{self, Outcome, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    trials![documented_commands_give_their_files_and_keys, the_list_has_every_command_of_the_docs]
}

const LIST: &str = include_str!("commands.txt");

/// Each command line, and the indented lines below it.
fn entries() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut entries: Vec<(_, Vec<_>)> = Vec::new();
    for line in LIST.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix("  ") {
            Some(promise) => entries.last_mut().unwrap().1.push(promise),
            None => entries.push((line, Vec::new())),
        }
    }
    entries
}

/// A folder with the inputs that the docs make up.
fn workshop() -> Scratch {
    let scratch = Scratch::new();
    let sample = std::fs::read(in_project("assets/sun_and_sky.exr")).unwrap();
    for name in ["assets/sun_and_sky.exr", "env.exr", "sky.exr", "maps/a.exr", "maps/b.exr"] {
        scratch.write(name, &sample);
    }
    scratch.write("list.txt", "maps/a.exr\nmaps/b.exr\n");
    let probes = Vec::from_iter((0..12).map(|probe| format!("probes/{probe:02}.exr")));
    probes.iter().for_each(|name| scratch.write(name, &sample));
    scratch.write("probes.txt", probes.join("\n"));
    scratch.write("level.ktx2", crate::level::cube_array(&[1.0; 2]));
    scratch.write("shbake.toml", "[[job]]\ninputs = ['maps/*.exr']\n");
    scratch.write_faces("night sky");
    scratch.run(&["convert", "sky.exr", "--to=panorama", "-o", "sky.hdr"]);
    for container in ["dds", "ktx2"] {
        let flags = ["--only=skybox", "--container", container, "--out-dir", container];
        scratch.run(&[&["ibl", "sky.exr"][..], &flags].concat());
        let skybox = scratch.read(format!("{container}/skybox.{container}"));
        scratch.write(format!("sky.{container}"), skybox);
    }
    scratch.write(".local/share/bash-completion/completions/shbake", "");
    scratch
}

fn documented_commands_give_their_files_and_keys() -> Outcome {
    let (bash, scratch) = (support::program("bash")?, workshop());
    for (line, promises) in entries() {
        let mut shell = Command::new(&bash);
        shell.arg("-c").arg(format!("shbake() {{ \"$0\" \"$@\"; }}; {line}")).arg(binary());
        shell.env("HOME", scratch.path("")).current_dir(scratch.path(""));
        let ran = Ran::expect(&mut shell, 0);
        assert!(!ran.stderr.contains("warning"), "{line}: {}", ran.stderr);
        for promise in promises {
            let (file, keys) = promise.split_once(": ").unwrap_or((promise, ""));
            let bytes = if file == "-" { ran.stdout.clone() } else { scratch.read(file) };
            assert!(!bytes.is_empty(), "{line}: {file} is empty");
            for key in keys.split_whitespace() {
                let json: Value = serde_json::from_slice(&bytes).unwrap();
                assert!(json.pointer(&format!("/{key}")).is_some(), "{line}: no {key} in {json}");
            }
        }
    }
    Ok(())
}

fn the_list_has_every_command_of_the_docs() -> Outcome {
    let listed = Vec::from_iter(entries().into_iter().map(|(line, _)| line));
    for (page, code) in [code_blocks("sh"), code_blocks("console")].concat() {
        let lines = code.lines().map(|line| line.trim_start_matches("$ "));
        for line in lines.filter(|line| line.starts_with("shbake ")) {
            let line = line.split(" #").next().unwrap().trim_end();
            assert!(listed.contains(&line), "add this line of {page} to commands.txt: {line}");
        }
    }
    Ok(())
}
