//! Odd names in lists, symbols and depfiles, and flags that have nothing to act on.

use std::collections::HashSet;
use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::support::command::{Ran, Scratch, words};
use crate::support::{self, Outcome, Trial, trials};

pub fn all() -> Vec<Trial> {
    trials![
        a_listed_name_that_exists_is_no_comment,
        numbered_panoramas_are_a_batch,
        every_header_of_a_batch_has_its_own_symbol,
        a_symbol_compiles_or_is_refused,
        make_and_ninja_read_every_depfile_that_is_written,
        a_flag_that_cannot_apply_gets_a_warning,
    ]
}

fn a_listed_name_that_exists_is_no_comment() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("#2 dusk.hdr", scratch.read("sky.hdr"));
    scratch.write("list.txt", "# skies\r\n#2 dusk.hdr \r\n#3 gone.hdr\r\nsky.hdr\r\n");
    scratch.run(&words("@list.txt --out-dir=out"));
    assert_eq!(scratch.list("out"), ["#2 dusk.sh9", "sky.sh9"]);
    Ok(())
}

fn numbered_panoramas_are_a_batch() -> Outcome {
    let scratch = Scratch::new();
    let names = Vec::from_iter((0..6).map(|i| format!("t_{i}.hdr")));
    names.iter().for_each(|name| scratch.write(name, scratch.read("sky.hdr")));
    let ran = scratch.run(&words(&format!("ibl {} --only=sh --out-dir=out", names.join(" "))));
    assert_eq!((scratch.list("out").len(), ran.stderr.as_str()), (6, ""));
    scratch.fail(&names, 2, &["--out-dir"]);
    Ok(())
}

fn every_header_of_a_batch_has_its_own_symbol() -> Outcome {
    let (compiler, scratch) = (support::program("cc")?, Scratch::new());
    let long = "x".repeat(220);
    let stems = [
        "空",
        "海",
        "небо 1",
        "море 1",
        "a b",
        "a-b",
        "a_b",
        "a b 2",
        &format!("{long}1"),
        &format!("{long}2"),
    ]
    .map(str::to_owned);
    let mut arguments = Vec::from_iter(stems.iter().map(|stem| format!("{stem}.hdr")));
    arguments.iter().for_each(|name| scratch.write(name, scratch.read("sky.hdr")));
    arguments.extend(["--out-dir=.".into(), "--format=c".into()]);
    scratch.run(&arguments);
    let symbol = |stem: &String| {
        let header = String::from_utf8(scratch.read(format!("{stem}.h"))).unwrap();
        header.split_once("const float ").unwrap().1.split_once('[').unwrap().0.to_owned()
    };
    let symbols = Vec::from_iter(stems.iter().map(symbol));
    assert_eq!(HashSet::<&String>::from_iter(&symbols).len(), stems.len(), "{symbols:?}");
    assert_eq!((symbols[4].as_str(), symbols[7].as_str()), ("sh_a_b", "sh_a_b_2"));
    let includes: String = stems.iter().map(|stem| format!("#include \"{stem}.h\"\n")).collect();
    scratch.write("all.c", format!("{includes}const void *all[] = {{{}}};", symbols.join(", ")));
    Ran::expect(
        Command::new(compiler).args(words("-fsyntax-only all.c")).current_dir(scratch.path("")),
        0,
    );
    Ok(())
}

fn a_symbol_compiles_or_is_refused() -> Outcome {
    let (cc, glslang) = (support::program("cc")?, support::program("glslangValidator")?);
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr -o sky.sh9"));
    let taken = "linux unix NULL EOF step Texture2D RWTexture3D SamplerState max mix sinf std size_t \
        INT_MAX _Bool image2D usampler3D textureLod min16float4 dword self i32 gl";
    let free = "sky env light sun ambient image Sky TextureSky";
    for symbol in taken.split_whitespace().chain(free.split(' ')) {
        for (format, program, flags, before, after) in [
            (
                "c",
                &cc,
                "-fsyntax-only -Wall -Werror -Wno-unused t.c",
                "#include <stdio.h>\n#include <limits.h>\n",
                "",
            ),
            ("c", &cc, "-fsyntax-only -xc++ t.c", "", ""),
            (
                "glsl",
                &glslang,
                "-S frag t.glsl",
                "#version 300 es\nprecision highp float;\n",
                "void main() {}",
            ),
            (
                "hlsl",
                &glslang,
                "-D -V -e main -S frag t.hlsl",
                "",
                "float4 main() : SV_Target { return 1; }",
            ),
        ] {
            let ran = scratch
                .command(&["sky.sh9", "--format", format, "--symbol", symbol])
                .output()
                .unwrap();
            if !ran.status.success() {
                let said = String::from_utf8_lossy(&ran.stderr);
                assert!(
                    taken.contains(symbol) && said.contains(&format!("{symbol:?} is reserved")),
                    "{said}"
                );
                continue;
            }
            scratch.write(
                format!("t.{format}"),
                [before.as_bytes(), &ran.stdout, after.as_bytes()].concat(),
            );
            let compiled =
                Command::new(program).args(words(flags)).current_dir(scratch.path("")).output();
            assert!(compiled.unwrap().status.success(), "{symbol} in {format}");
        }
    }
    Ok(())
}

fn make_and_ninja_read_every_depfile_that_is_written() -> Outcome {
    let (make, ninja) = (support::program("make")?, support::program("ninja")?);
    let odd = (b'\t'..=b'~')
        .map(char::from)
        .filter(|c| *c == '\t' || *c == ' ' || c.is_ascii_punctuation() && *c != '/');
    let odd =
        odd.map(String::from).chain(["[1]", "(x)", ": ", "\\ ", "\\#", "é"].map(String::from));
    let mut written = 0;
    for name in odd.flat_map(|odd| [format!("a{odd}b"), format!("{odd}b"), format!("a{odd}")]) {
        let scratch = Scratch::new();
        fs::rename(scratch.path("sky.hdr"), scratch.path(&name)).unwrap();
        let ran = scratch.command(&["-o", "o.sh9", "--depfile=o.d", "--", &name]).output().unwrap();
        if !ran.status.success() {
            assert!(
                String::from_utf8_lossy(&ran.stderr).contains("a depfile cannot name"),
                "{name}"
            );
            assert_eq!(scratch.list("."), [name]);
            continue;
        }
        scratch.write("Makefile", "o.sh9:\n\t@true\ninclude o.d\n");
        scratch.write(
            "build.ninja",
            "rule r\n command = touch o.sh9\n depfile = o.d\nbuild o.sh9: r\n",
        );
        let run = |program, flags: &[&str]| {
            Command::new(program).args(flags).current_dir(scratch.path("")).output().unwrap()
        };
        let date = |name: &str, seconds| {
            let file = File::options().append(true).create(true).open(scratch.path(name)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
        };
        // A wildcard would find these instead.
        ["a1b", "1b", "a1"].iter().for_each(|decoy| date(decoy, 1 << 30));
        run(&ninja, &[]);
        for (seconds, is_stale) in [(1 << 30, false), (1 << 32, true)] {
            date(&name, seconds);
            assert_eq!(run(&make, &["-q"]).status.code(), Some(is_stale.into()), "Make: {name}");
            let said = String::from_utf8(run(&ninja, &["-n"]).stdout).unwrap();
            assert!(said.contains(if is_stale { "touch" } else { "no work" }), "Ninja: {name}");
        }
        written += 1;
    }
    assert!(written > 50, "only {written} names were accepted");
    Ok(())
}

fn a_flag_that_cannot_apply_gets_a_warning() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr -o sky.sh9"));
    scratch.run(&words("ibl sky.hdr --size=16 --only=specular --out-dir=baked"));
    let every_command = [
        "sky.hdr",
        "sky.hdr --device=cpu",
        "info sky.hdr",
        "lights sky.hdr --count=2",
        "cdf sky.hdr -o x.cdf",
        "convert sky.hdr --to=cross -o x.exr",
        "ibl sky.hdr --only=sh --out-dir=out",
    ];
    let mut calls =
        Vec::from_iter(every_command.map(|line| (line, "--no-subgroups --decode=rgbd")));
    calls.extend([
        ("sky.hdr", "--force"),
        ("sky.hdr --format=csharp", "--quantity=radiance"),
        ("sky.sh9", "--device=gpu --no-subgroups --threads=2 --strict"),
        ("sky.sh9", "--adapter=any --bad-texels=fill"),
        ("cdf sky.hdr -o x.cdf", "--exposure=1"),
        ("preview baked -o x.png", "--device=gpu --strict"),
        ("ibl sky.hdr --only=sh --out-dir=out", "--size=64 --texel-format=bc6h --container=dds"),
        ("ibl sky.hdr --only=diffuse --out-dir=out", "--bands=2 --dering --condon-shortley"),
        ("ibl sky.hdr --only=brdf --out-dir=out", "--window=4 --clamp=1 --exposure=1 --rotate=9"),
    ]);
    for (line, flags) in calls {
        let said = scratch.run(&words(&format!("{line} {flags}"))).stderr;
        for flag in flags.split(' ').map(|flag| flag.split('=').next().unwrap()) {
            let warnings =
                said.lines().filter(|line| line.starts_with("warning") && line.contains(flag));
            assert_eq!(warnings.count(), 1, "{line} {flag}: {said}");
        }
    }
    let mut command = scratch.command(&words("sky.sh9"));
    assert_eq!(Ran::expect(command.env("SHBAKE_DEVICE", "gpu"), 0).stderr, "");
    Ok(())
}
