//! The Make and CMake examples bake what has changed, and nothing else.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;
use std::time::{Duration, SystemTime};

use super::tools::{run, write};
use crate::support::command::binary;
use crate::support::{self, Outcome, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    trials![
        ninja_rebuilds_only_what_changed,
        make_rebuilds_only_what_changed,
        the_rules_hide_no_warning
    ]
}

fn the_rules_hide_no_warning() -> Outcome {
    for file in ["examples/make/Makefile", "examples/cmake/CMakeLists.txt", "docs/pipelines.md"] {
        let text = fs::read_to_string(in_project(file)).unwrap();
        let rule =
            text.lines().find(|line| line.contains("--device cpu") && line.contains("--depfile"));
        assert!(!rule.unwrap().split(' ').any(|word| word == "-q" || word == "--quiet"), "{file}");
    }
    Ok(())
}

const FACES: [&str; 6] = ["px", "nx", "py", "ny", "pz", "nz"];
const OUTPUTS: [&str; 3] = ["dawn.sh9", "dusk.sh9", "noon.sh9"];

fn grey_radiance(width: usize, height: usize) -> Vec<u8> {
    let header = format!("#?RADIANCE\n\n-Y {height} +X {width}\n");
    [header.as_bytes(), &[128, 128, 128, 129].repeat(width * height)].concat()
}

/// Two folders of faces and a panorama.
fn write_skies(skies: &Path) {
    for (cube, face) in ["dawn", "dusk"].iter().flat_map(|cube| FACES.map(|face| (cube, face))) {
        write(&skies.join(format!("{cube}/{face}.hdr")), grey_radiance(4, 4));
    }
    write(&skies.join("noon.hdr"), grey_radiance(4, 2));
}

fn check_rebuilds(build: &mut Command, skies: &Path, baked: &Path, idle: &str) {
    let written = |name| fs::metadata(baked.join(name)).and_then(|file| file.modified()).ok();
    let mut rebuilt = |change: &dyn Fn()| {
        // File times advance in ticks, and a change has to fall between two builds.
        let tick = || thread::sleep(Duration::from_millis(30));
        let before = OUTPUTS.map(written);
        tick();
        change();
        tick();
        let log = run(build);
        let names = OUTPUTS.into_iter().zip(before).filter(|&(name, time)| written(name) != time);
        let names: Vec<_> = names.map(|(name, _)| name).collect();
        assert_eq!(log.contains(idle), names.is_empty(), "{log}");
        names
    };
    let touch = |name: &str| {
        let file = File::options().write(true).open(skies.join(name)).unwrap();
        file.set_modified(SystemTime::now()).unwrap();
    };
    assert_eq!(rebuilt(&|| {}), OUTPUTS);
    assert!(fs::read(baked.join("dusk.sh9")).unwrap().starts_with(b"SH9\0"));
    assert!(rebuilt(&|| {}).is_empty());
    for face in FACES {
        assert_eq!(rebuilt(&|| touch(&format!("dusk/{face}.hdr"))), ["dusk.sh9"], "{face}");
    }
    assert_eq!(rebuilt(&|| touch("noon.hdr")), ["noon.sh9"]);
    let rename = || fs::rename(skies.join("dawn/px.hdr"), skies.join("dawn/px.pic")).unwrap();
    assert_eq!(rebuilt(&rename), ["dawn.sh9"]);
    assert!(rebuilt(&|| {}).is_empty());
}

fn ninja_rebuilds_only_what_changed() -> Outcome {
    let (cmake, ninja) = (support::program("cmake")?, support::program("ninja")?);
    let scratch = tempfile::tempdir().unwrap();
    let [skies, build]: [PathBuf; 2] = ["my skies", "build"].map(|name| scratch.path().join(name));
    write_skies(&skies);
    let mut configure = Command::new(cmake);
    configure.args(["-G", "Ninja", "-S"]).arg(in_project("examples/cmake")).arg("-B").arg(&build);
    run(configure
        .arg(format!("-DSKIES={}", skies.display()))
        .arg(format!("-DSHBAKE={}", binary().display())));
    let baked = build.join("baked");
    check_rebuilds(Command::new(ninja).current_dir(&build), &skies, &baked, "no work to do");
    Ok(())
}

fn make_rebuilds_only_what_changed() -> Outcome {
    let mut make = Command::new(support::program("make")?);
    let scratch = tempfile::tempdir().unwrap();
    let [skies, baked] = ["skies", "baked"].map(|name| scratch.path().join(name));
    write_skies(&skies);
    make.arg("-f").arg(in_project("examples/make/Makefile")).current_dir(&scratch);
    make.env("LC_ALL", "C").arg("SKIES=skies").arg(format!("SHBAKE='{}'", binary().display()));
    check_rebuilds(&mut make, &skies, &baked, "Nothing to be done");
    Ok(())
}
