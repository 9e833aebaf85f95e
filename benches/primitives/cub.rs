//! Builds and runs `cub.cu`.

use std::collections::HashMap;
use std::fs;
use std::process::{Command, Stdio};

use crate::{RUNS, Result};

/// Seconds by job and count.
pub type Times = HashMap<(String, u32), f64>;

pub fn measure(counts: &[u32]) -> Result<Times> {
    let folder = tempfile::tempdir()?;
    let (source, program) = (folder.path().join("cub.cu"), folder.path().join("cub"));
    fs::write(&source, include_str!("cub.cu"))?;
    let flags = ["-O3", "-std=c++17", "-arch=native", "-o"];
    output(Command::new("nvcc").args(flags).args([&program, &source]))?;
    let numbers = [RUNS].iter().chain(counts).map(u32::to_string);
    let parse = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        [job, count, seconds] => Ok(((job.to_owned(), count.parse()?), seconds.parse()?)),
        _ => Err(format!("unexpected output: {line}").into()),
    };
    output(Command::new(&program).args(numbers))?.lines().map(parse).collect()
}

fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    match command.stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8(output.stdout)?),
        Ok(output) => Err(format!("{name}: {}", output.status).into()),
        Err(error) => Err(format!("{name}: {error}").into()),
    }
}
