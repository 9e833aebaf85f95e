//! With too little memory, a job ends with an error and leaves the old outputs whole.

use std::process::Command;

use crate::support::command::{Ran, Scratch, binary, words};
use crate::support::{self, Outcome, Trial, maps, trials};

pub fn all() -> Vec<Trial> {
    trials![a_result_that_cannot_fit_names_its_size, an_8k_map_survives_every_cap]
}

/// A call under a cap on its address space. Each thread's stack counts towards that.
fn capped(scratch: &Scratch, mib: u64, line: &str) -> Result<Command, support::Skip> {
    let mut command = Command::new(support::program("prlimit")?);
    command.arg(format!("--as={}", mib << 20)).arg(binary()).args(words(line)).arg("--threads=2");
    command.current_dir(scratch.path("")).env_remove("SHBAKE_DEVICE");
    Ok(command)
}

fn contents(scratch: &Scratch, folder: &str) -> Vec<(String, Vec<u8>)> {
    let read = |name: String| (name.clone(), scratch.read(format!("{folder}/{name}")));
    scratch.list(folder).into_iter().map(read).collect()
}

fn a_result_that_cannot_fit_names_its_size() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("ibl sky.hdr --size 16 --out-dir out"));
    let before = contents(&scratch, "out");
    for (flags, remedy) in [
        ("--size 2048", "lower --size"),
        ("--skybox-size 4096 --container exr", "lower --skybox-size"),
    ] {
        let line = format!("ibl sky.hdr --out-dir out --device cpu {flags}");
        Ran::expect(&mut capped(&scratch, 250, &line)?, 1).said(&["sky.hdr", remedy]);
        assert!(contents(&scratch, "out") == before, "{flags}");
    }
    Ok(())
}

fn an_8k_map_survives_every_cap() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("8k.hdr", maps::radiance(8192, 4096, 1));
    for job in ["ibl MAP --out-dir ibl", "convert MAP --to cross -o convert/cross.hdr"] {
        let (folder, mut statuses) = (words(job)[0], Vec::new());
        scratch.write(format!("{folder}/other.txt"), "");
        for mib in [100, 130, 160, 200, 250, 300, 400, 500, 700] {
            scratch.run(&words(&job.replace("MAP", "sky.hdr")));
            let before = contents(&scratch, folder);
            let output = capped(&scratch, mib, &job.replace("MAP", "8k.hdr"))?.output().unwrap();
            let (status, said) = (output.status.code(), String::from_utf8_lossy(&output.stderr));
            let is_refused = status == Some(1) && said.contains("memory");
            assert!(status == Some(0) || is_refused, "{job} in {mib} MiB: {output:?}");
            assert_eq!(contents(&scratch, folder) == before, is_refused, "{job} in {mib} MiB");
            statuses.push(status);
        }
        assert_eq!(statuses.last(), Some(&Some(0)), "{job}");
    }
    Ok(())
}
