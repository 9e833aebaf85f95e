//! The docs' Rust and C, compiled as they stand.

use super::pages::code_blocks;
use crate::embed::c_api::{self, Link};
use crate::embed::library;
use crate::embed::tools::{run, write};
use crate::support::{Outcome, Skip, Trial, in_project, trials};

pub fn all() -> Vec<Trial> {
    trials![rust_compiles_and_whole_programs_run, c_compiles_and_runs]
}

/// What a snippet that is not a whole program may take for granted.
const RUST_CONTEXT: &str = include_str!("context.rs.in");

fn rust_compiles_and_whole_programs_run() -> Outcome {
    if !cfg!(feature = "gpu") {
        return Err(Skip::Missing("the gpu feature".into()));
    }
    let scratch = tempfile::tempdir().unwrap();
    let sample = "assets/sun_and_sky.exr";
    write(&scratch.path().join(sample), std::fs::read(in_project(sample)).unwrap());
    for (page, code) in code_blocks("rust") {
        let (source, is_whole) = (page.replace(".md", ".rs"), code.contains("fn main("));
        let program = if is_whole { code } else { RUST_CONTEXT.replace("// The snippet", &code) };
        write(&scratch.path().join(&source), program);
        let emit = if is_whole { "--emit=link=snippet" } else { "--emit=metadata" };
        run(library::rustc()?.args([&source, emit]).current_dir(&scratch));
        if is_whole {
            run(std::process::Command::new(scratch.path().join("snippet")).current_dir(&scratch));
        }
    }
    Ok(())
}

fn c_compiles_and_runs() -> Outcome {
    let scratch = tempfile::tempdir().unwrap();
    std::fs::copy(in_project("assets/sun_and_sky.exr"), scratch.path().join("sky.exr")).unwrap();
    for (page, code) in code_blocks("c") {
        let source = scratch.path().join(page).with_extension("c");
        write(&source, include_str!("context.c.in").replace("/* The snippet */", &code));
        let mut program = c_api::compile(source.to_str().unwrap(), Link::Shared, scratch.path())?;
        let ran = program.output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty(), "{source:?}: {ran:?}");
    }
    Ok(())
}
