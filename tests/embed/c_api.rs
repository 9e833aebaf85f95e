//! Programs in C and C++, linked to the shared and the static library.

use std::path::Path;
use std::process::Command;

use super::library;
use super::tools::{assert_prints_bake, cargo, kept, run};
use crate::support::command::{Scratch, binary, words};
use crate::support::{self, Outcome, Skip, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    trials![
        the_header_is_current,
        the_example_matches_the_command_line,
        harmonics_work_from_c,
        the_other_jobs_work_from_c,
        programs_of_the_released_header_still_run,
        threads_share_a_static_library_from_cpp,
        the_documented_command_builds_both_libraries,
    ]
}

pub enum Link {
    Shared,
    Static,
}

pub fn compile(source: &str, link: Link, folder: &Path) -> Result<Command, Skip> {
    only_on_linux()?;
    compile_against(&library::for_c()?, source, link, folder)
}

fn only_on_linux() -> Outcome {
    let missing = || Skip::Missing("Linux's compiler and linker flags".into());
    cfg!(target_os = "linux").then_some(()).ok_or_else(missing)
}

fn compile_against(
    libraries: &Path,
    source: &str,
    link: Link,
    folder: &Path,
) -> Result<Command, Skip> {
    let (name, standard) =
        if source.ends_with(".c") { ("cc", "-std=c99") } else { ("c++", "-std=c++11") };
    let (mut compiler, program) = (Command::new(support::program(name)?), folder.join("program"));
    compiler.args([standard, "-pedantic", "-Wall", "-Werror", "-fsanitize=undefined"]);
    compiler.args(["-fno-sanitize-recover", "-I"]).arg(in_project("include"));
    compiler.arg(in_project(source)).arg("-o").arg(&program);
    match link {
        Link::Shared => compiler.arg("-L").arg(libraries).arg("-lshbake"),
        Link::Static => compiler.arg(libraries.join("libshbake.a")).args(["-lpthread", "-ldl"]),
    };
    run(compiler.arg("-lm"));
    let mut program = Command::new(program);
    program.env("LD_LIBRARY_PATH", libraries).current_dir(folder);
    program.arg(in_project("assets/sun_and_sky.exr"));
    Ok(program)
}

fn the_header_is_current() -> Outcome {
    support::program("cbindgen")?;
    run(Command::new(support::program("bash")?).arg(in_project("scripts/header")).arg("--verify"));
    Ok(())
}

fn the_example_matches_the_command_line() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let printed = run(&mut compile("examples/c/bake.c", Link::Shared, scratch.path())?);
    assert_prints_bake(&printed, &["--for=unity", "--dering"]);
    Ok(())
}

fn the_documented_command_builds_both_libraries() -> Outcome {
    only_on_linux()?;
    let build = ["rustc", "--locked", "--lib", "--crate-type=staticlib,cdylib"];
    let features = ["--no-default-features", "--features=basis,capi,gpu,jpeg-xl"];
    run(cargo(&in_project("")).args(build).args(features));
    let (libraries, scratch) = (kept("target/debug"), tempfile::tempdir().unwrap());
    for link in [Link::Shared, Link::Static] {
        let mut program = compile_against(&libraries, "examples/c/bake.c", link, scratch.path())?;
        assert_prints_bake(&run(&mut program), &["--for=unity", "--dering"]);
    }
    Ok(())
}

/// The program checks closed forms and errors, and then writes files to compare.
fn harmonics_work_from_c() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let printed = run(&mut compile("tests/embed/api.c", Link::Shared, scratch.path())?);
    assert_eq!(printed.trim(), env!("CARGO_PKG_VERSION"));
    for (file, flags) in [
        ("turned.json", "--bands=4 --exposure=-1 --rotate=10,20,30 --window=5 --for=three"),
        (
            "sunless.json",
            "--extract-sun --dering --axes=x,-z,y --quantity=diffuse --condon-shortley",
        ),
        ("clamped.glsl", "--clamp=10 --color-space=acescg --symbol=sky"),
        (
            "edited.json",
            "--suns=2 --sun-near=320,30 --sun-azimuth=0 --tint=1,0.5,2 --ground=0.25 --normalize=3 --exposure=1",
        ),
        ("percentile.sh9", "--clamp-percentile=99"),
    ] {
        let mut shbake = Command::new(binary());
        shbake.arg(in_project("assets/sun_and_sky.exr")).args(flags.split(' '));
        run(shbake.arg("--device=cpu").arg("-o").arg(scratch.path().join("cli").join(file)));
        let read = |folder| std::fs::read(scratch.path().join(folder).join(file)).unwrap();
        assert!(read("") == read("cli"), "{file}");
    }
    Ok(())
}

fn the_other_jobs_work_from_c() -> Outcome {
    let scratch = Scratch::new();
    run(&mut compile("tests/embed/jobs.c", Link::Shared, &scratch.path(""))?);
    std::fs::copy(in_project("assets/sun_and_sky.exr"), scratch.path("map.exr")).unwrap();
    let ibl = "ibl --for=three --size=16 --only=specular,skybox,sh --out-dir=cli/sky";
    for job in [ibl, "convert --to=cross -o cli/cross.hdr"] {
        scratch.run(&words(&format!("{job} map.exr --extract-sun --device=cpu")));
    }
    let baked = scratch.list("cli/sky").into_iter().map(|name| format!("sky/{name}"));
    for file in baked.chain(["cross.hdr".into()]) {
        assert!(scratch.read(format!("c/{file}")) == scratch.read(format!("cli/{file}")), "{file}");
    }
    Ok(())
}

/// `released/` has the header and the example of the first release, which includes it by its path.
fn programs_of_the_released_header_still_run() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let printed = run(&mut compile("tests/embed/released/bake.c", Link::Shared, scratch.path())?);
    assert_prints_bake(&printed, &["--for=unity", "--dering"]);
    Ok(())
}

fn threads_share_a_static_library_from_cpp() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    let printed = run(compile("tests/embed/threads.cpp", Link::Static, scratch.path())?.arg("cpu"));
    assert_prints_bake(&printed, &[]);
    #[cfg(feature = "gpu")]
    {
        support::gpu()?;
        let mut on_gpu = Command::new(scratch.path().join("program"));
        let on_gpu = run(on_gpu.arg(in_project("assets/sun_and_sky.exr")).arg("gpu"));
        let numbers = |text: &str| -> Vec<f32> {
            text.split_whitespace().map(|word| word.parse().unwrap()).collect()
        };
        let (expected, found) = (numbers(&printed), numbers(&on_gpu));
        assert!(
            (0..27).all(|at| (found[at] - expected[at]).abs() < 1e-5 * expected[0]),
            "{on_gpu}"
        );
    }
    Ok(())
}
