//! `shbake.toml` as people write and save it.

use super::{baked, project, report_of};
use crate::support::command::words;
use crate::support::{Outcome, Trial, maps, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_wrong_project_names_its_line_before_any_work,
        every_flag_is_a_key,
        windows_editors_change_nothing,
        patterns_find_what_a_person_would,
    ]
}

fn a_wrong_project_names_its_line_before_any_work() -> Outcome {
    for (keys, causes) in [
        ("extract_sun = true", &["line 3", "nearest key is `extract-sun`"][..]),
        ("\nexposre = 1", &["line 4", "`exposure`"]),
        ("texel-format = 'bc6h'", &["line 3", "a key of ibl"]),
        ("command = 'bale'", &["line 3", "choose from bake"]),
        ("dering = 'yes'", &["line 3", "true or false"]),
        ("exposure = '1,5'", &["line 3", "a point for decimals"]),
        ("bands = 2\nground = 2", &["line 4", "`ground` takes"]),
        ("for = ['unity', 'unty']", &["line 3", "unty"]),
        ("clamp = 1\nclamp-percentile = 99", &["line 4", "keep one"]),
        ("command = 'lights'", &["line 1", "needs `count`"]),
        ("command = 'ibl'\nsize = 100", &["line 4", "power of two"]),
        ("exclude = \"skies\\wip\"", &["line 3", "write paths with /"]),
        ("exclude = \"skies\\new\"", &["line 3", "write paths with /"]),
        ("[map.rooms/hall.hdr]", &["line 3"]),
        ("[map.hall.hdr]\nrotate = 1", &["line 3", "in quotes"]),
        ("[map.'rooms/hall.hdr']\nrotat = 1", &["line 4", "`rotate`"]),
        ("[map.'rooms/hall.hdr']\ntint = 1", &["line 4", "3 numbers"]),
        ("[[jobs]]", &["line 3", "`job`"]),
        ("device = 'cpu'\n[[job]]\ninputs = 'x'\ndevice = 'gpu'", &["line 6", "one device"]),
        ("[[job]]\ninputs = '*/hall.hdr'", &["hall.hdr (line 1) and rooms/hall.hdr (line 3)"]),
        ("command = 'convert'\nto = 'cross'\nformat = 'hdr'\nout-dir = '.'", &["also an input"]),
    ] {
        project(&format!("[[job]]\ninputs = ['rooms/*']\n{keys}")).fail(&["build"], 2, causes);
    }
    let scratch = project("[[job]]\ninputs = 'rooms/*'");
    scratch.fail(&words("build --report=shbake.toml"), 2, &["no report"]);
    scratch.write("rooms/Hall.exr", "");
    scratch.fail(&["build"], 2, &["Hall.exr", "hall.hdr", "would write"]);
    scratch.fail(&words("build sky.hdr"), 2, &["sky.hdr", "not TOML"]);
    Ok(())
}

fn every_flag_is_a_key() -> Outcome {
    let scratch = project("");
    for command in ["bake", "ibl", "lights", "cdf", "convert", "preview"] {
        let help = String::from_utf8(scratch.run(&[command, "-h"]).stdout).unwrap();
        let flags =
            help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next());
        let flags = Vec::from_iter(flags.filter(|flag| !["depfile", "report"].contains(flag)));
        assert!(flags.len() > 20);
        for flag in flags {
            scratch.write(
                "shbake.toml",
                format!("[[job]]\ninputs = 'x'\ncommand = '{command}'\n{flag} = [true]"),
            );
            let error = shbake::build::Project::open(scratch.path("")).unwrap_err().to_string();
            assert!(error.contains("give text, a number"), "{error}");
        }
    }
    Ok(())
}

fn windows_editors_change_nothing() -> Outcome {
    let text = "out-dir = 'gebäck'\n[[job]]\ninputs = ['skies/**/*.hdr']\n[map.'skies/day/noon.hdr']\nrotate = 30\n";
    let scratch = project(text);
    assert_eq!(baked(&scratch).len(), 2);
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n").replace('/', "\\"));
    let [little, big] = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| windows.encode_utf16().flat_map(bytes).collect());
    for bytes in [windows.clone().into_bytes(), little, big] {
        scratch.write("shbake.toml", bytes);
        scratch.run(&words("build --check --deny-warnings"));
    }
    scratch.write("shbake.toml", Vec::from_iter(text.chars().map(|latin1| latin1 as u8)));
    scratch.fail(&["build"], 2, &["save it as UTF-8"]);
    Ok(())
}

fn patterns_find_what_a_person_would() -> Outcome {
    let scratch = project("");
    for map in [
        "game/art/A.HDR",
        "game/art/._a.hdr",
        "game/art/old/b.hdr",
        "game/c [1].hdr",
        "game/baked/d.hdr",
    ] {
        scratch.write(map, maps::radiance(8, 4, 1));
    }
    scratch.write_faces("game/art/cube");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", scratch.path("game/art/loop")).unwrap();
    let inputs = "['**/*.hdr', 'art/*', 'c [1].hdr', '../rooms/*.hdr', 'gone/*']";
    scratch.write(
        "game/shbake.toml",
        format!("[[job]]\ninputs = {inputs}\nexclude = ['art/old', 'art/loop']\n[map.'art/a.hdr']"),
    );
    let report = report_of(&scratch, "build game", 0);
    let outputs = report["inputs"].as_array().unwrap().iter().map(|job| &job["outputs"][0]);
    assert_eq!(
        Vec::from_iter(outputs),
        ["baked/rooms/hall.sh9", "baked/art/A.sh9", "baked/art/cube.sh9", "baked/c [1].sh9"]
    );
    for (index, words) in
        ["nothing matches gone/*", "the nearest input is art/A.HDR"].into_iter().enumerate()
    {
        assert!(report["warnings"][index]["message"].as_str().unwrap().contains(words), "{report}");
    }
    Ok(())
}
