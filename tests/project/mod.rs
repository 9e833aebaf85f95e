//! `shbake build`, and the reports of every command.

mod build;
mod file;
mod report;

use serde_json::Value;

use crate::support::command::{Ran, Scratch, words};
use crate::support::{self, Trial, maps};

pub fn all() -> Vec<Trial> {
    support::joined([build::all(), file::all(), report::all()])
}

/// A project with three small maps.
fn project(text: &str) -> Scratch {
    let scratch = Scratch::new();
    for (seed, map) in (1..).zip(["skies/day/noon.hdr", "skies/dusk.hdr", "rooms/hall.hdr"]) {
        scratch.write(map, maps::radiance(32, 16, seed));
    }
    scratch.write("shbake.toml", text);
    scratch
}

/// The report of a call that ends with this status.
fn report_of(scratch: &Scratch, line: &str, status: i32) -> Value {
    Ran::expect(&mut scratch.command(&words(&format!("{line} --report=-"))), status).json()
}

fn inputs_with(report: &Value, status: &str) -> Vec<String> {
    let jobs = report["inputs"].as_array().unwrap().iter().filter(|job| job["status"] == status);
    jobs.map(|job| job["input"].as_str().unwrap().into()).collect()
}

fn baked(scratch: &Scratch) -> Vec<String> {
    inputs_with(&report_of(scratch, "build", 0), "baked")
}
