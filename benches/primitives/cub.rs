//! Builds and runs `cub.cu`.

use std::collections::HashMap;
use std::process::{Child, Command, Stdio};
use std::{fs, io};

use crate::{RUNS, Result};

/// CUB's times. Its process stays while this does: under Vulkan alone, a data-centre GPU falls to
/// its idle clock between runs, and an open CUDA context keeps both sides at the same clock.
pub struct Cub {
    seconds: HashMap<(String, u32), f64>,
    _process: Child,
}

impl Cub {
    /// `None`, with a note, where it cannot be built or run.
    pub fn measure(counts: &[u32]) -> Option<Self> {
        Self::run(counts).inspect_err(|error| eprintln!("skipped CUB: {error}")).ok()
    }

    pub fn seconds(&self, job: &str, count: u32) -> Option<f64> {
        self.seconds.get(&(job.to_owned(), count)).copied()
    }

    fn run(counts: &[u32]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let (source, program) = (folder.path().join("cub.cu"), folder.path().join("cub"));
        fs::write(&source, include_str!("cub.cu"))?;
        let flags = ["-O3", "-std=c++17", "-arch=native", "-o"];
        let built = Command::new("nvcc").args(flags).args([&program, &source]).status();
        if !built.map_err(|error| format!("nvcc: {error}"))?.success() {
            return Err("nvcc failed".into());
        }
        let mut command = Command::new(&program);
        command.args([RUNS].iter().chain(counts).map(u32::to_string));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let parse = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
            [job, count, seconds] => Ok(((job.to_owned(), count.parse()?), seconds.parse()?)),
            _ => Err(format!("unexpected output: {line}").into()),
        };
        let printed = io::read_to_string(process.stdout.take().ok_or("no output")?)?;
        Ok(Self { seconds: printed.lines().map(parse).collect::<Result<_>>()?, _process: process })
    }
}
